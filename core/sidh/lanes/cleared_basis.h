// This file finds the basis of a compressed ciphertext, with its cofactor
// cleared. Decapsulation works on that, since rebuilding P and Q from it would
// cost twice as much.
//
// The points keep one factor 3 of their cofactor. The doublings that the ladder
// needs anyway then also prove the curve supersingular.

#ifndef ISOKEX_CORE_SIDH_LANES_CLEARED_BASIS_H_
#define ISOKEX_CORE_SIDH_LANES_CLEARED_BASIS_H_

#include <array>
#include <span>

#include "core/base/workspace.h"
#include "core/field/legendre.h"
#include "core/field/mask.h"
#include "core/field/roots.h"
#include "core/sidh/compression/basis2.h"
#include "core/sidh/isogeny/points.h"
#include "core/sidh/lanes/torsion.h"

namespace isokex::sidh {

// All of it means nothing outside the `named` lanes, whose hints must pass
// NamesEntangledBasisVartime. All of it is public, so this may branch.
template <class B>
struct ClearedBasis {
  ClearedBasis(const AffineCurve<Fp2<B>>& curve, const PerLane<B, Hints>& hints,
               Mask<B> named, Workspace& workspace) {
    using P = typename B::Prime;
    const std::array<Point<B>, 3> basis = EntangledBasis(curve.a, hints);
    const Point<B> u = TimesPower<3>(curve, basis[0], P::kE3 - 1);
    const Point<B> v = TimesPower<3>(curve, basis[1], P::kE3 - 1);
    const auto [difference, sum] = SumAndDifference(curve.a, u, v);
    x = Normalize<Fp2<B>>({u, difference, v});
    powers = PowersOfPoint<2, B>(curve, Point<B>::FromAffine(x[1]), P::kE2,
                                 workspace);

    const Point<B> of_order_four = Triple(curve, powers[P::kE2 - 2]);
    above_one = Equal(of_order_four.x, of_order_four.z);
    v_is_negated = above_one ^ DifferenceLiesAboveOneVartime(curve.a, hints);

    // The points whose x is a square form a group, which lacks U and holds
    // U + V and U - V. If it also holds those with x = 1 and x = -1, it is not
    // cyclic. An order of p + 1 then gives the number of points the divisor
    // 4 (p + 1), which is enough (see supersingularity.h).
    const auto two = Twice(Fp2<B>::One());
    const Mask<B> not_cyclic =
        IsSquareVartime(curve.a - two, IsSquareVartime(curve.a + two, named));
    Mask<B> full_order = HasOrderSix(curve, powers.back());
    // One point in nine falls short.
    if ((not_cyclic & ~full_order).Any()) {
      full_order = full_order |
                   HasOrderSix(curve, TimesPower<2>(curve, sum, P::kE2 - 1));
    }
    supersingular = not_cyclic & full_order;
  }

  // These are U, U - V and V, whose triples make a plain key.
  XTriple<B> x;
  // These are the multiples [2^i](U - V), for each i below e2.
  std::span<const Point<B>> powers;
  // In these lanes, the multiple of U - V of order 4 has x = 1, and not -1.
  Mask<B> above_one;
  // In these, V is the negative of the one that the hints name.
  Mask<B> v_is_negated;
  // In these, the points prove the curve supersingular.
  Mask<B> supersingular;

 private:
  // Returns U + V and U - V in either order. The square root costs a quarter of
  // clearing a third point.
  static std::array<Point<B>, 2> SumAndDifference(const Fp2<B>& a,
                                                  const Point<B>& u,
                                                  const Point<B>& v) {
    const Point<B> mean = MeanOfSumAndDifference(a, u, v);
    const Fp2<B> root = SquareRoot(
        Reduce(Square(mean.x) - mean.z * Square(u.x * v.x - u.z * v.z)));
    return {Point<B>{Reduce(mean.x + root), mean.z},
            Point<B>{Reduce(mean.x - root), mean.z}};
  }

  static Mask<B> HasOrderSix(const AffineCurve<Fp2<B>>& curve,
                             const Point<B>& p) {
    return HasOrderEll<2>(curve, Triple(curve, p)) &
           ~IsZero(Double(curve, p).z);
  }
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_LANES_CLEARED_BASIS_H_
