// This file computes [a]U + [b]V for public scalars, on the twisted Edwards
// curve (A + 2) x^2 + y^2 = 1 + (A - 2) x^2 y^2 that is equivalent to a
// Montgomery curve. Its one addition law serves for equal points and the
// identity too.

#ifndef ISOKEX_CORE_SIDH_COMPRESSION_EDWARDS_H_
#define ISOKEX_CORE_SIDH_COMPRESSION_EDWARDS_H_

#include <cstdint>
#include <span>

#include "core/base/words.h"
#include "core/base/workspace.h"
#include "core/field/fp2.h"
#include "core/field/mask.h"
#include "core/sidh/isogeny/affine.h"
#include "core/sidh/isogeny/points.h"

namespace isokex::sidh {

template <class B>
class EdwardsCombiner {
 public:
  // A point has x = X / Z, y = Y / Z and x y = T / Z.
  struct Extended {
    Fp2<B> x, y, z, t;
  };

  // The law fails only where two summands differ by a point of order 2 or 4. No
  // sum below does if the orders of U and V still have their large cofactors.
  EdwardsCombiner(const Fp2<B>& a, const PointPair<B>& basis,
                  Workspace& workspace)
      : a_(a + Twice(Fp2<B, 1>::One())),
        d_(a - Twice(Fp2<B, 1>::One())),
        table_(workspace.Take<Stored>(4 * kEntries * B::kLanes)) {
    const Extended u = FromMontgomery(basis[0]);
    const Extended v = FromMontgomery(basis[1]);
    Extended row = Identity();
    for (uint32_t j = 0; j < kDigits; ++j, row = Add(row, v)) {
      Extended entry = row;
      for (uint32_t i = 0; i < kDigits; ++i, entry = Add(entry, u)) {
        Store(i + kDigits * j, entry);
      }
    }
  }

  // Returns [a]U + [b]V, with one chain of doublings for both (Straus's
  // method).
  Extended CombineVartime(const PerLane<B, ScalarWords>& a,
                          const PerLane<B, ScalarWords>& b, int bits) const {
    Extended sum = Identity();
    for (int at = (bits - 1) / kWindow * kWindow; at >= 0; at -= kWindow) {
      for (int i = 1; i <= kWindow; ++i)
        Double(sum, /*for_addition=*/i == kWindow);
      PerLane<B, uint32_t> index;
      for (int lane = 0; lane < B::kLanes; ++lane) {
        index[lane] = Slot(BitsAt(a[lane], at, kWindow) +
                               kDigits * BitsAt(b[lane], at, kWindow),
                           lane);
      }
      const auto coordinate = [&](int c) {
        return Gather<Fp2<B>>(table_.subspan(c), index);
      };
      sum = Add(sum,
                {coordinate(0), coordinate(1), coordinate(2), coordinate(3)});
    }
    return sum;
  }

  Extended Subtract(const Extended& p, const Extended& q) const {
    return Add(p, {Reduce(-q.x), q.y, q.z, Reduce(-q.t)});
  }

  static Point<B> ToMontgomery(const Extended& p) {
    return {Reduce(p.z + p.y), Reduce(p.z - p.y)};
  }

 private:
  using Stored = typename Fp2<B>::Stored;
  static constexpr int kWindow = 2;
  static constexpr uint32_t kDigits = 1 << kWindow;
  static constexpr uint32_t kEntries = kDigits * kDigits;

  static uint32_t Slot(uint32_t entry, int lane) {
    return 4 * (entry * B::kLanes + lane);
  }

  void Store(uint32_t entry, const Extended& p) {
    for (int lane = 0; lane < B::kLanes; ++lane) {
      Stored* slot = &table_[Slot(entry, lane)];
      for (const Fp2<B>* coordinate : {&p.x, &p.y, &p.z, &p.t})
        *slot++ = coordinate->Extract(lane);
    }
  }

  static Extended Identity() {
    return {Fp2<B>::Zero(), Fp2<B>::One(), Fp2<B>::One(), Fp2<B>::Zero()};
  }

  // Maps (u, v) to (u / v, (u - 1) / (u + 1)).
  static Extended FromMontgomery(const AffinePoint<B>& p) {
    const auto plus = p.x + Fp2<B>::One();
    const auto minus = p.x - Fp2<B>::One();
    return {p.x * plus, p.y * minus, p.y * plus, p.x * minus};
  }

  // This law and the next are from Hisil, Wong, Carter and Dawson (2008),
  // section 3. It costs 11M.
  Extended Add(const Extended& p, const Extended& q) const {
    const Fp2<B> xx = p.x * q.x;
    const Fp2<B> yy = p.y * q.y;
    const Fp2<B> zz = p.z * q.z;
    const Fp2<B> dtt = d_ * (p.t * q.t);
    const auto x_top = (p.x + p.y) * (q.x + q.y) - (xx + yy);
    const auto y_top = yy - a_ * xx;
    const auto x_bottom = zz + dtt;
    const auto y_bottom = zz - dtt;
    return {x_top * y_bottom, y_top * x_bottom, x_bottom * y_bottom,
            x_top * y_top};
  }

  // It costs 4M + 4S, and 1M for the T that only an addition reads.
  void Double(Extended& p, bool for_addition) const {
    const Fp2<B> xx = Square(p.x);
    const Fp2<B> yy = Square(p.y);
    const Fp2<B> axx = a_ * xx;
    const auto x_top = Square(p.x + p.y) - (xx + yy);
    const auto y_top = yy - axx;
    const auto x_bottom = yy + axx;
    const auto y_bottom = Twice(Square(p.z)) - x_bottom;
    p.x = x_top * y_bottom;
    p.y = y_top * x_bottom;
    p.z = x_bottom * y_bottom;
    if (for_addition) p.t = x_top * y_top;
  }

  Fp2<B, 4> a_;
  Fp2<B, 4> d_;
  std::span<Stored> table_;
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_COMPRESSION_EDWARDS_H_
