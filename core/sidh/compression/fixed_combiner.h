// This file computes any point a P + b Q with an odd a, from tables of a fixed
// basis of the 2^e2-torsion.

#ifndef ISOKEX_CORE_SIDH_COMPRESSION_FIXED_COMBINER_H_
#define ISOKEX_CORE_SIDH_COMPRESSION_FIXED_COMBINER_H_

#include <array>

#include "core/base/words.h"
#include "core/base/workspace.h"
#include "core/field/mask.h"
#include "core/sidh/compression/recombine.h"
#include "core/sidh/compression/scalar.h"
#include "core/sidh/isogeny/affine.h"
#include "core/sidh/isogeny/comb.h"
#include "core/sidh/isogeny/points.h"

namespace isokex::sidh {

// A comb cannot hold the multiples of P, of which one lies at infinity. Those
// of Q + 4P take their place, and sum on the same Edwards curve as Q's.
template <class B>
class FixedCombiner {
 public:
  FixedCombiner(const AffineCurve<Fp2<B>>& curve, const XTriple<B>& basis)
      : of_q_(curve, basis), of_shifted_q_(curve, Shifted(curve.a, basis)) {}

  // Returns the U and V over which `scalars` give P and Q.
  std::array<Point<B>, 2> BasisFrom(const Matrices<B, 2>& scalars,
                                    Workspace& workspace) const {
    Matrices<B, 2> inverse;
    for (int lane = 0; lane < B::kLanes; ++lane)
      inverse[lane] = scalars[lane].Inverse();
    const Extended u = Combine(inverse, &Matrix::a0, &Matrix::b0, workspace);
    const Extended v = Combine(inverse, &Matrix::a1, &Matrix::b1, workspace);
    return {of_q_.ToMontgomery(u), of_q_.ToMontgomery(v)};
  }

  // Returns whether the multiple of order 4 of that U - V has x = 1, or else
  // -1. Modulo 4, the point is Q or Q + 2P, up to sign.
  Mask<B> DifferenceLiesAboveOne(const Matrices<B, 2>& scalars) const {
    return of_q_.QLiesAboveOne() ^ Mask<B>::From([&](int lane) {
             return BitsAt((scalars[lane].a1 + scalars[lane].b1).words(), 1, 1);
           });
  }

 private:
  using S = Scalar<typename B::Prime, 2>;
  using Matrix = ScalarMatrix<S>;
  using Extended = typename FixedBaseComb<B, 2>::Extended;

  // Returns P, Q + 4P and their difference.
  static XTriple<B> Shifted(const Fp2<B>& a, const XTriple<B>& basis) {
    auto [p, sum] = LiftPair(a, basis);
    for (int i = 0; i < 3; ++i) sum = Add(a, sum, p);
    return {p.x, Add(a, sum, p).x, sum.x};
  }

  // With a = 4c + 1 or 4c - 1, the point is P or -P, plus [b - c]Q + [c](Q +
  // 4P).
  Extended Combine(const Matrices<B, 2>& scalars, S Matrix::* a, S Matrix::* b,
                   Workspace& workspace) const {
    PerLane<B, ScalarWords> c, rest;
    const Mask<B> negative = Mask<B>::From([&](int lane) {
      c[lane] = ShiftRight((scalars[lane].*a + S::One()).words(), 2);
      rest[lane] = (scalars[lane].*b - S(c[lane])).words();
      return BitsAt((scalars[lane].*a).words(), 1, 1);
    });
    Extended sum = of_q_.SignedP(negative);
    of_q_.AddMultipleOfQ(sum, rest, workspace);
    of_shifted_q_.AddMultipleOfQ(sum, c, workspace);
    return sum;
  }

  FixedBaseComb<B, 2> of_q_;
  FixedBaseComb<B, 2> of_shifted_q_;
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_COMPRESSION_FIXED_COMBINER_H_
