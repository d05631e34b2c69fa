// This file computes P + [k]Q for the fixed points of 2016. See Faz-Hernandez,
// Lopez, Ochoa-Jimenez and Rodriguez-Henriquez (2018), Algorithms 3 and 4.

#ifndef ISOKEX_CORE_SIDH_ISOGENY_FIXED_BASE_H_
#define ISOKEX_CORE_SIDH_ISOGENY_FIXED_BASE_H_

#include <vector>

#include "core/base/workspace.h"
#include "core/curve/ladder.h"
#include "core/field/fp.h"
#include "core/field/fp2.h"
#include "core/field/inverse.h"
#include "core/sidh/isogeny/affine.h"
#include "core/sidh/isogeny/points.h"
#include "core/sidh/isogeny/walk.h"

namespace isokex::sidh {

// Holds the multiples [2^i]Q, as (x + 1) / (x - 1).
template <class F>
class LadderTable {
 public:
  using B = typename F::Backend;

  LadderTable(const AffineCurve<F>& curve, const F& q, int bits) {
    XPoint<F> power = XPoint<F>::FromAffine(q);
    for (int i = 0; i < bits; ++i) {
      entries_.push_back(
          ((power.x + power.z) * Invert(power.x - power.z)).Extract(0));
      power = Double(curve, power);
    }
    next_power_ = power.Affine().Extract(0);
  }

  int bits() const { return static_cast<int>(entries_.size()); }
  F next_power() const { return F::Broadcast(next_power_); }

  // Returns the ladder from x(P) and x(P - Q) after the table's bits. It costs
  // 3M + 2S a bit.
  Ladder<F> Run(const F& p, const F& p_minus_q,
                const PerLane<B, ScalarWords>& k) const {
    XPoint<F> sum = XPoint<F>::FromAffine(p);
    XPoint<F> difference = XPoint<F>::FromAffine(p_minus_q);
    Mask<B> swapped;
    for (int i = 0; i < bits(); ++i) {
      const Mask<B> zero = ~BitOf(k, i);
      SwapIf(zero ^ swapped, sum, difference);
      swapped = zero;
      sum = AddFromCrossProducts(F::Broadcast(entries_[i]) * (sum.x - sum.z),
                                 sum.x + sum.z, difference);
    }
    SwapIf(swapped, sum, difference);
    return {XPoint<F>::FromAffine(next_power()), sum, difference};
  }

 private:
  std::vector<typename F::Stored> entries_;
  typename F::Stored next_power_;
};

// The top bits are left to the plain ladder: for a Q of order 2^e, [2^(e - 2)]Q
// may have x = 1, which has no table entry.
inline constexpr int kUntabledBits = 2;

// This serves a Q that is the image of a point over Fp under the distortion map
// (x, y) -> (-x, i y). Its x lies in Fp, but that of P - Q does not. So the
// ladder computes S + [k]Q over Fp, where S is the other torsion's Q, and one
// addition of P - S replaces S by P.
template <class B>
class FixedBaseOverFp {
 public:
  FixedBaseOverFp(const AffineCurve<Fp2<B>>& curve, const XTriple<B>& basis,
                  const XTriple<B>& other_basis, int bits)
      : table_(AffineCurve<Fp<B>>(curve.a.re), basis[1].re,
               bits - kUntabledBits),
        s_(other_basis[1].re) {
    const Fp2<B>& a = curve.a;
    const auto [p, q] = LiftPair(a, basis);
    const AffinePoint<B> minus_s = -Lift(a, other_basis[1]);
    s_minus_q_ = Add(a, minus_s, q).x.re;
    p_minus_s_ = Add(a, p, minus_s);
    power_ = q;
    for (int i = 0; i < table_.bits(); ++i) {
      power_ = SumAlong(a, power_, power_.x, TangentSlope(a, power_));
    }
  }

  Walk<B> Start(const AffineCurve<Fp2<B>>& curve,
                const PerLane<B, ScalarWords>& k,
                Workspace& /*workspace*/) const {
    const Ladder<Fp<B>> real = table_.Run(s_, s_minus_q_, k);
    const AffinePoint<B> with_s =
        LiftBeside(curve.a, power_, Fp2<B>{real.sum.Affine(), Fp<B>::Zero()},
                   Fp2<B>{real.difference.Affine(), Fp<B>::Zero()});
    const AffinePoint<B> sum = Add(curve.a, with_s, p_minus_s_);
    const Ladder<Fp2<B>> ladder = {
        Point<B>::FromAffine(power_.x), Point<B>::FromAffine(sum.x),
        Point<B>::FromAffine(Add(curve.a, sum, -power_).x)};
    return {.kernel = FinishLadder(curve, ladder, k, table_.bits(),
                                   table_.bits() + kUntabledBits)};
  }

 private:
  LadderTable<Fp<B>> table_;
  Fp<B> s_;
  Fp<B> s_minus_q_;
  AffinePoint<B> p_minus_s_;
  AffinePoint<B> power_;  // This is the first multiple of Q beyond the table.
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_ISOGENY_FIXED_BASE_H_
