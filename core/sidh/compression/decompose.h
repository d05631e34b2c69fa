// This file is the first half of compression. It finds a basis (U, V) on a
// public key's curve, and computes the pairings whose logarithms write the
// key's points over it.

#ifndef ISOKEX_CORE_SIDH_COMPRESSION_DECOMPOSE_H_
#define ISOKEX_CORE_SIDH_COMPRESSION_DECOMPOSE_H_

#include <array>
#include <cstddef>

#include "core/base/secret.h"
#include "core/base/workspace.h"
#include "core/sidh/compression/basis2.h"
#include "core/sidh/compression/basis3.h"
#include "core/sidh/compression/hints.h"
#include "core/sidh/compression/miller_function.h"
#include "core/sidh/compression/pairing.h"
#include "core/sidh/compression/probes.h"
#include "core/sidh/isogeny/affine.h"
#include "core/sidh/isogeny/dual.h"
#include "core/sidh/isogeny/points.h"

namespace isokex::sidh {

template <class B>
struct Pairings {
  Mask<B> found;  // In these lanes, the curve has a basis.
  PerLane<B, Hints> hints;
  PairingValues<B> values;
};

// Returns U, V and U - V with their cofactor, on the curve of `points`.
template <int kEll, class B>
std::array<Point<B>, 3> NamedBasis(const ElligatorPoints<B>& points,
                                   const PerLane<B, Hints>& hints) {
  if constexpr (kEll == 2) {
    return EntangledBasis(points.a, hints);
  } else {
    return points.Basis(hints);
  }
}

// Finds the basis of the key's curve, moves it to the curve `a`, and pairs it
// there with the Miller functions of two points. It is variable-time in the
// key's curve alone.
template <int kEll, class B, class Functions, class Move>
Pairings<B> PairWithMovedBasisVartime(const ElligatorPoints<B>& curve,
                                      const Fp2<B>& a,
                                      const Functions& functions,
                                      const Move& move) {
  Pairings<B> out;
  PointPair<B> basis;
  if constexpr (kEll == 2) {
    out.found = FindEntangledBasisVartime(curve.a, out.hints);
    const auto [u, v, difference] = EntangledBasis(curve.a, out.hints);
    basis =
        LiftPair(a, Normalize<Fp2<B>>({move(u), move(v), move(difference)}));
  } else {
    DescentProbe<B, Move> probe(a, functions[0].last, functions[1].last, move);
    out.found = FindElligatorBasisVartime(curve, probe, out.hints);
    const auto& [u, v] = probe.moved();
    basis = {u,
             LiftBeside(a, u, v.x, move(curve.Basis(out.hints)[2]).Affine())};
  }
  out.values = PairWithBasis(functions, basis);
  return out;
}

// This pairs any valid key whose points are a basis themselves.
template <int kEll, class B>
Pairings<B> PairAnyKeyVartime(const ElligatorPoints<B>& curve,
                              const XTriple<B>& key, Workspace& workspace) {
  return PairWithMovedBasisVartime<kEll>(
      curve, curve.a,
      MillerFunctions<kEll>(curve.a, LiftPair(curve.a, key), workspace),
      [](const Point<B>& p) { return p; });
}

// This pairs Bob's keys of 2016, whose points both lie above (0, 0). U and V
// must lose their cofactor, since it is their Miller functions that are needed.
template <class B>
Pairings<B> PairKeyAboveOriginVartime(const Fp2<B>& a, const XTriple<B>& key,
                                      Workspace& workspace) {
  Pairings<B> out;
  out.found = FindEntangledBasisVartime(a, out.hints);
  std::array<Point<B>, 3> basis = EntangledBasis(a, out.hints);
  const AffineCurve<Fp2<B>> curve(a);
  for (Point<B>& p : basis) p = TimesPower<3>(curve, p, B::Prime::kE3);
  out.values = PairWithPoints(
      MillerFunctions<2>(a, LiftPair(a, Normalize(basis)), workspace),
      LiftPair(a, key));
  return out;
}

// This pairs one's own key on the starting curve `a` (Naehrig and Renes, 2019,
// section 5). The pairing of an image with U is that of the point with U pulled
// back. It is variable-time in the key's curve alone.
template <int kEll, class B, class Functions>
Pairings<B> PairOwnKeyVartime(const ElligatorPoints<B>& curve, const Fp2<B>& a,
                              const Functions& functions,
                              const DualWalk<B, OtherEll(kEll)>& dual) {
  Pairings<B> out = PairWithMovedBasisVartime<kEll>(
      curve, a, functions, [&](const Point<B>& p) { return dual.PullBack(p); });
  // The sign that a secret square root took has inverted all the values or
  // none, and must not leak. At least one of the first two is not real, so they
  // are made to depend on the parity of its imaginary part instead.
  const Fp<B, 5>& first = out.values[0].im;
  const Mask<B> invert = IsOdd(Select(IsZero(first), out.values[1].im, first));
  for (Unitary<B>& value : out.values) {
    // Now anyone can compute the value from the public key. Its residue is
    // revealed, not the multiple of p that it happens to be stored with.
    const auto words = Declassify(ToWords(ConjugateIf(invert, value)));
    value = Fp2From<B>([&](int lane) { return words[lane]; });
  }
  return out;
}

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_COMPRESSION_DECOMPOSE_H_
