// This file computes the kernel of a walk from a basis that has no tables.

#ifndef ISOKEX_CORE_SIDH_ISOGENY_KERNEL_H_
#define ISOKEX_CORE_SIDH_ISOGENY_KERNEL_H_

#include "core/base/words.h"
#include "core/curve/ladder.h"
#include "core/field/mask.h"
#include "core/sidh/isogeny/points.h"
#include "core/sidh/prime.h"

namespace isokex::sidh {

// Returns a multiple of the order that gives every scalar the same length.
consteval ScalarWords PaddingFor(const ScalarWords& order) {
  for (ScalarWords padding = order;; AddWords(padding, padding, order)) {
    ScalarWords largest{};
    SubWords(largest, order, {1});
    AddWords(largest, largest, padding);
    if (BitLengthVartime(largest) == BitLengthVartime(padding)) return padding;
  }
}

// Returns P + [k]Q, up to a multiple of [kEll^e]Q, for a k below kEll^e.
//
// Over a scalar's leading zeros the ladder would multiply zeros, which shows in
// the CPU's power and frequency. So the scalar is padded until it has none.
template <int kEll, class B>
Point<B> KernelByLadder(const AffineCurve<Fp2<B>>& curve,
                        const XTriple<B>& basis, PerLane<B, ScalarWords> k) {
  constexpr ScalarWords kPadding =
      PaddingFor(PowerOf<kScalarWords>(kEll, B::Prime::Exponent(kEll)));
  for (ScalarWords& scalar : k) AddWords(scalar, scalar, kPadding);
  return ThreePointLadder(curve, basis, k, BitLengthVartime(kPadding));
}

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_ISOGENY_KERNEL_H_
