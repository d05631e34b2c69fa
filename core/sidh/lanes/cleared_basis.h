// This file finds the basis of a compressed ciphertext, with its cofactor
// cleared. Decapsulation works on that, since rebuilding P and Q from it would
// cost twice as much.

#ifndef ISOKEX_CORE_SIDH_LANES_CLEARED_BASIS_H_
#define ISOKEX_CORE_SIDH_LANES_CLEARED_BASIS_H_

#include <span>

#include "core/base/workspace.h"
#include "core/field/mask.h"
#include "core/sidh/compression/basis2.h"
#include "core/sidh/compression/recombine.h"
#include "core/sidh/isogeny/points.h"
#include "core/sidh/lanes/torsion.h"

namespace isokex::sidh {

// All of it means nothing unless the hints pass NamesEntangledBasisVartime.
template <class B>
struct ClearedBasis {
  ClearedBasis(const AffineCurve<Fp2<B>>& curve, const PerLane<B, Hints>& hints,
               Workspace& workspace) {
    using P = typename B::Prime;
    // A point that is spared this many triplings almost always keeps a part of
    // odd order. With the basis, that gives the number of points the divisor
    // 4^e2 * 3^(e3 - kSpared + 1), which is above 4p.
    constexpr int kSpared = 6;
    static_assert(P::kE3 >= kSpared && P::kE2 >= 2 * kSpared);

    const auto [u, v, difference] = EntangledBasis(curve.a, hints);
    const Point<B> spared = TimesPower<3>(curve, u, P::kE3 - kSpared);
    x = Normalize<Fp2<B>>({TimesPower<3>(curve, spared, kSpared),
                           ClearCofactor<2>(curve, difference),
                           ClearCofactor<2>(curve, v)});
    powers = PowersOfPoint<2, B>(curve, Point<B>::FromAffine(x[1]), P::kE2,
                                 workspace);
    const Point<B> low = TimesPower<2>(curve, spared, P::kE2 - 1);
    const Point<B> of_order_two = TimesPower<3>(curve, low, kSpared);
    supersingular = HasOrderEll<2>(curve, of_order_two) &
                    HasOrderEll<2>(curve, powers.back()) &
                    ~SameX(of_order_two, powers.back()) &
                    ~IsZero(Double(curve, low).z);
  }

  // These are U, U - V and V, which make a plain key.
  XTriple<B> x;
  // These are the multiples [2^i](U - V) below its order.
  std::span<const Point<B>> powers;
  // In these lanes, the points prove the curve supersingular.
  Mask<B> supersingular;
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_LANES_CLEARED_BASIS_H_
