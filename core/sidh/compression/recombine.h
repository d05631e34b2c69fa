// Decompression turns a compressed key's scalars back into points, or straight
// into the kernel of a shared secret.

#ifndef ISOKEX_CORE_SIDH_COMPRESSION_RECOMBINE_H_
#define ISOKEX_CORE_SIDH_COMPRESSION_RECOMBINE_H_

#include <array>

#include "core/base/workspace.h"
#include "core/field/mask.h"
#include "core/sidh/compression/edwards.h"
#include "core/sidh/compression/scalar.h"
#include "core/sidh/isogeny/affine.h"
#include "core/sidh/isogeny/kernel.h"
#include "core/sidh/isogeny/points.h"

namespace isokex::sidh {

template <class B, int kEll>
using Matrices = PerLane<B, ScalarMatrix<Scalar<typename B::Prime, kEll>>>;

template <int kEll, class B>
Point<B> ClearCofactor(const AffineCurve<Fp2<B>>& curve, const Point<B>& p) {
  return TimesPower<OtherEll(kEll)>(curve, p,
                                    B::Prime::Exponent(OtherEll(kEll)));
}

// Returns the plain key. `basis` is U, V and U - V, with their cofactor.
template <int kEll, class B>
XTriple<B> RecombineVartime(const AffineCurve<Fp2<B>>& curve,
                            const std::array<Point<B>, 3>& basis,
                            const Matrices<B, kEll>& scalars,
                            Workspace& workspace) {
  constexpr int kBits = Scalar<typename B::Prime, kEll>::kBits;
  PerLane<B, ScalarWords> a0, b0, a1, b1;
  for (int lane = 0; lane < B::kLanes; ++lane) {
    a0[lane] = scalars[lane].a0.words();
    b0[lane] = scalars[lane].b0.words();
    a1[lane] = scalars[lane].a1.words();
    b1[lane] = scalars[lane].b1.words();
  }
  const EdwardsCombiner<B> combiner(
      curve.a, LiftPair(curve.a, Normalize(basis)), workspace);
  const auto p = combiner.CombineVartime(a0, b0, kBits);
  const auto q = combiner.CombineVartime(a1, b1, kBits);
  const auto finish = [&](const auto& point) {
    return ClearCofactor<kEll>(curve, combiner.ToMontgomery(point));
  };
  return Normalize<Fp2<B>>(
      {finish(p), finish(q), finish(combiner.Subtract(p, q))});
}

// Returns a generator of <P + [k]Q>, from one ladder on U and V. See Costello,
// Jao, Longa, Naehrig, Renes and Urbanik (2017), section 6.2, but for any k:
// which coefficient is a unit depends on k, so a mask chooses the one to divide
// by.
template <int kEll, class B>
Point<B> FoldedKernel(const AffineCurve<Fp2<B>>& curve,
                      const std::array<Point<B>, 3>& basis,
                      const Matrices<B, kEll>& scalars,
                      const PerLane<B, ScalarWords>& k) {
  using S = Scalar<typename B::Prime, kEll>;
  PerLane<B, ScalarWords> ratio;
  const Mask<B> swap = Mask<B>::From([&](int lane) {
    const ScalarMatrix<S>& m = scalars[lane];
    const S of_u = m.a0 + S(k[lane]) * m.a1;
    const S of_v = m.b0 + S(k[lane]) * m.b1;
    const uint64_t keep = of_u.IsUnit();
    ratio[lane] =
        (S::Select(keep, of_v, of_u) * S::Select(keep, of_u, of_v).Inverse())
            .words();
    return keep ^ 1;
  });
  XTriple<B> x = Normalize(basis);
  SwapIf(swap, x[0], x[1]);
  return ClearCofactor<kEll>(curve, KernelByLadder<kEll>(curve, x, ratio));
}

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_COMPRESSION_RECOMBINE_H_
