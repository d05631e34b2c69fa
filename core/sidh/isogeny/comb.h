// This file computes the kernel P + [k]Q of a key's walk, from tables of the
// fixed P and Q. They give its multiples too, at less cost than doubling or
// tripling it would.
//
// The sums are taken on an equivalent curve -x^2 + y^2 = 1 + d x^2 y^2, with
// signed windows of k. Its addition law fails only where a sum or difference
// lies at infinity. None does, since Q lies above (0, 0) or has odd order.

#ifndef ISOKEX_CORE_SIDH_ISOGENY_COMB_H_
#define ISOKEX_CORE_SIDH_ISOGENY_COMB_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/words.h"
#include "core/base/workspace.h"
#include "core/curve/montgomery.h"
#include "core/field/fp.h"
#include "core/field/fp2.h"
#include "core/field/inverse.h"
#include "core/field/roots.h"
#include "core/field/two_products.h"
#include "core/sidh/isogeny/affine.h"
#include "core/sidh/isogeny/points.h"
#include "core/sidh/isogeny/walk.h"
#include "core/sidh/prime.h"

namespace isokex::sidh {

// Holds the tables for a basis of the kEll^e-torsion.
template <class B, int kEll>
class FixedBaseComb {
 public:
  // A point has x = X / Z, y = Y / Z and x y = T / Z.
  struct Extended {
    Fp2<B> x, y, z, t;
  };

  // The last two arguments are for the other kind of FixedBase.
  FixedBaseComb(const AffineCurve<Fp2<B>>& curve, const XTriple<B>& basis,
                const XTriple<B>& /*other_basis*/ = {}, int /*bits*/ = 0)
      : sign_(SignOfMap(curve, basis[1])) {
    const Fp2<B> minus_a = Reduce(-(curve.a + Twice(sign_)));
    two_d_ = Twice(curve.a - Twice(sign_)) * Invert(minus_a);
    const Fp2<B> scale = SquareRoot(minus_a);
    const auto [p, q] = LiftPair(curve.a, basis);
    Extended power = FromMontgomery(p, scale);
    for (int i = 0; i < kExponent; ++i) {
      powers_of_p_.push_back({power.x.Extract(0), power.y.Extract(0),
                              power.z.Extract(0), power.t.Extract(0)});
      power = FirstMultiples<kEll + 1>(power).back();
    }
    power = FromMontgomery(q, scale);
    for (int row = 0; row < kRows; ++row) power = AppendRow(power);
  }

  // Starts the walk of k, in constant time.
  Walk<B> Start(const AffineCurve<Fp2<B>>& /*curve*/,
                const PerLane<B, ScalarWords>& k, Workspace& workspace) const {
    const std::span<const Digits> digits = DigitsOf(k, workspace);
    const auto multiple = [this, digits](int exponent) {
      Extended sum = PowerOfP(exponent);
      AddRows(sum, digits, exponent);
      return ToMontgomery(sum);
    };
    return {.kernel = multiple(0), .multiple_of_kernel = multiple};
  }

  // The rest are for other sums than a kernel.

  Extended SignedP(Mask<B> negative) const {
    const Extended p = PowerOfP(0);
    return {NegateIf(negative, p.x), p.y, p.z, NegateIf(negative, p.t)};
  }
  void AddMultipleOfQ(Extended& sum, const PerLane<B, ScalarWords>& k,
                      Workspace& workspace) const {
    AddRows(sum, DigitsOf(k, workspace), 0);
  }
  Mask<B> QLiesAboveOne() const { return Equal(sign_, Fp2<B>::One()); }
  Point<B> ToMontgomery(const Extended& p) const {
    return {sign_ * (p.z + p.y), Reduce(p.z - p.y)};
  }

 private:
  static constexpr int kExponent = B::Prime::Exponent(kEll);
  // Wider windows would cost more to look up than they save.
  static constexpr int kWidth = kEll == 2 ? 4 : 3;
  static constexpr uint64_t kBase = kEll == 2 ? 16 : 27;
  static constexpr int kRows = (kExponent + kWidth - 1) / kWidth;

  using Stored = typename Fp2<B>::Stored;
  // These are the digits of one k, in base kEll.
  using Digits = std::array<uint8_t, kExponent>;
  // A Summand is a point as y - x, y + x and 2 d x y.
  struct Summand {
    Fp2<B> minus, plus, product;
  };
  // A row holds the summands [i kBase^row]Q, for i up to half the base.
  static constexpr size_t kEntries = kBase / 2 + 1;
  struct Column {
    void Store(size_t i, const Fp2<B>& value) {
      re[i] = value.re.Extract(0);
      im[i] = value.im.Extract(0);
    }
    std::array<typename B::Stored, kEntries> re, im;
  };
  struct Row {
    Column minus, plus, product;
  };

  // Montgomery's x = -1 maps to infinity. If a multiple of Q has it, the map
  // must negate x first.
  static Fp2<B> SignOfMap(const AffineCurve<Fp2<B>>& curve, const Fp2<B>& q) {
    if (kEll == 3) return Fp2<B>::One();
    return TimesPower<2>(curve, Point<B>::FromAffine(q), kExponent - 2)
        .Affine();
  }

  Extended FromMontgomery(const AffinePoint<B>& p, const Fp2<B>& scale) const {
    const Fp2<B> u = sign_ * p.x, scaled = scale * u;
    const auto plus = u + Fp2<B>::One();
    const auto minus = u - Fp2<B>::One();
    return {scaled * plus, p.y * minus, p.y * plus, scaled * minus};
  }

  // Adds q to p by the law of Hisil, Wong, Carter and Dawson (2008), section
  // 3.1. `zz` is the product of both Zs, of which a table's is 1. It costs 7M.
  static void Add(Extended& p, Summand q, const Fp2<B>& zz,
                  Mask<B> subtract = {}) {
    SwapIf(subtract, q.minus, q.plus);
    const auto [minus, plus] =
        TwoProducts(p.y - p.x, q.minus, p.y + p.x, q.plus);
    const Fp2<B> term = p.t * q.product;
    const auto x_top = plus - minus, y_top = plus + minus;
    const auto two_zz = Twice(zz);
    auto x_bottom = two_zz + term, y_bottom = two_zz - term;
    SwapIf(subtract, x_bottom, y_bottom);
    const auto [x, y] = TwoProducts(x_top, y_bottom, y_top, x_bottom);
    const auto [z, t] = TwoProducts(x_bottom, y_bottom, x_top, y_top);
    p.x = x;
    p.y = y;
    p.z = z;
    p.t = t;
  }

  Summand SummandOf(const Extended& p) const {
    return {Reduce(p.y - p.x), Reduce(p.y + p.x), two_d_ * p.t};
  }

  // Returns the first multiples of P, beginning with the identity.
  template <size_t kCount>
  std::vector<Extended> FirstMultiples(const Extended& p) const {
    const Summand step = SummandOf(p);
    std::vector<Extended> all = {
        {Fp2<B>::Zero(), Fp2<B>::One(), Fp2<B>::One(), Fp2<B>::Zero()}, p};
    for (Extended sum = p; all.size() < kCount; all.push_back(sum))
      Add(sum, step, sum.z * p.z);
    return all;
  }

  // Returns the first point of the next row.
  Extended AppendRow(const Extended& first) {
    const std::vector<Extended> all = FirstMultiples<kBase + 1>(first);
    Row& row = rows_.emplace_back();
    std::vector<Fp2<B>> inverse(kEntries), scratch(kEntries);
    for (size_t i = 0; i < kEntries; ++i) inverse[i] = all[i].z;
    InvertAll<Fp2<B>>(inverse, scratch);
    for (size_t i = 0; i < kEntries; ++i) {
      row.minus.Store(i, (all[i].y - all[i].x) * inverse[i]);
      row.plus.Store(i, (all[i].y + all[i].x) * inverse[i]);
      row.product.Store(i, two_d_ * all[i].t * inverse[i]);
    }
    return all.back();
  }

  static Summand LookUp(const Row& row, const PerLane<B, uint64_t>& sizes) {
    const SecretIndex<B, kEntries> entry(sizes);
    const auto part = [&](const Column& column) {
      return Fp2<B>{entry(column.re), entry(column.im)};
    };
    return {part(row.minus), part(row.plus), part(row.product)};
  }

  static std::span<const Digits> DigitsOf(const PerLane<B, ScalarWords>& k,
                                          Workspace& workspace) {
    const std::span<Digits> digits = workspace.Take<Digits>(B::kLanes);
    for (int lane = 0; lane < B::kLanes; ++lane) {
      ScalarWords rest = k[lane];
      for (int i = 0; i < kExponent; ++i)
        digits[lane][i] = kEll == 2 ? BitsAt(rest, i, 1) : DivideByThree(rest);
    }
    return digits;
  }

  Extended PowerOfP(int exponent) const {
    const auto& [x, y, z, t] = powers_of_p_[exponent];
    return {Fp2<B>::Broadcast(x), Fp2<B>::Broadcast(y), Fp2<B>::Broadcast(z),
            Fp2<B>::Broadcast(t)};
  }

  // Adds [kEll^exponent k]Q. The lowest rows, which k no longer reaches, are
  // left out.
  void AddRows(Extended& sum, std::span<const Digits> digits,
               int exponent) const {
    Mask<B> negative;
    for (int row = exponent / kWidth; row < kRows; ++row) {
      PerLane<B, uint64_t> sizes;
      // A window above half the base becomes negative, and carries one.
      negative = Mask<B>::From([&](int lane) {
        uint64_t window = 0;
        for (int i = (row + 1) * kWidth; i-- > row * kWidth;) {
          const bool used = i >= exponent && i < kExponent;
          window = kEll * window + (used ? digits[lane][i - exponent] : 0);
        }
        window += negative[lane];
        const uint64_t large = (window + 31 - kBase / 2) >> 5;
        sizes[lane] = window ^ (WordMask(large) & (window ^ (kBase - window)));
        return large;
      });
      Add(sum, LookUp(rows_[row], sizes), sum.z, negative);
    }
  }

  Fp2<B> sign_;
  Fp2<B> two_d_;
  std::vector<std::array<Stored, 4>> powers_of_p_;
  std::vector<Row> rows_;
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_ISOGENY_COMB_H_
