// This file has the two ways to learn the basis over which a compressed key is
// written: from the key's hints, which must then be checked, or by searching
// for it.

#ifndef ISOKEX_CORE_SIDH_LANES_HINT_SOURCES_H_
#define ISOKEX_CORE_SIDH_LANES_HINT_SOURCES_H_

#include <cstddef>

#include "core/field/mask.h"
#include "core/sidh/arithmetic.h"
#include "core/sidh/compression/basis2.h"
#include "core/sidh/compression/basis3.h"
#include "core/sidh/compression/probes.h"
#include "core/sidh/isogeny/points.h"
#include "core/sidh/lanes/supersingularity.h"
#include "core/sidh/lanes/torsion.h"

namespace isokex::sidh {

template <class B>
struct ResolvedHints {
  PerLane<B, Hints> hints;
  // In these lanes, the hints passed the checks that were asked for.
  Mask<B> accepted;
  // In these, the basis proves the curve supersingular.
  Mask<B> supersingular;
};

// Takes the first hints that name a basis, on the `sound` curves. There must be
// one such.
struct HintsBySearch {
  template <int kEll, class B>
  static ResolvedHints<B> ResolveVartime(const ElligatorPoints<B>& curve,
                                         const PerLane<B, Hints>& /*given*/,
                                         Checks /*checks*/, Mask<B> sound) {
    // A refused curve might use up every try, so a sound one stands in for it.
    int stand_in = 0;
    while (!sound[stand_in]) ++stand_in;
    const AffineCurve<Fp2<B>> searched(
        Select(sound, curve.a, Fp2<B>::Broadcast(curve.a.Extract(stand_in))));
    ResolvedHints<B> found;
    if constexpr (kEll == 2) {
      found.accepted = FindEntangledBasisVartime(searched.a, found.hints);
    } else {
      OrderProbe<B> probe(searched);
      found.accepted = FindElligatorBasisVartime<B>({searched.a, curve.u},
                                                    probe, found.hints);
    }
    return found;
  }
};

struct HintsInKey {
  template <int kEll, class B>
  static ResolvedHints<B> ResolveVartime(const ElligatorPoints<B>& curve,
                                         const PerLane<B, Hints>& given,
                                         Checks checks, Mask<B> sound) {
    if (checks == Checks::kOfCiphertext) {
      const ResolvedHints<B> first =
          HintsBySearch::ResolveVartime<kEll>(curve, given, checks, sound);
      return {given, first.accepted & Mask<B>::From([&](int lane) {
                       return first.hints[lane] == given[lane];
                     })};
    }
    // Elligator's counters start at 1.
    const Mask<B> in_range = Mask<B>::From([&](int lane) {
      return kEll == 2 || (given[lane].first != 0 && given[lane].second != 0);
    });
    if (checks == Checks::kCheap) return {given, in_range};
    const Mask<B> named = in_range & NameBasisVartime<kEll>(curve, given);
    if (kEll == 2) return {given, named};
    return {given, named,
            ProvedByBasisOfThreeVartime(curve.a, curve.Named(given, 0), named)};
  }

 private:
  template <int kEll, class B>
  static Mask<B> NameBasisVartime(const ElligatorPoints<B>& points,
                                  const PerLane<B, Hints>& hints) {
    if constexpr (kEll == 2) {
      return NamesEntangledBasisVartime(points.a, hints);
    } else {
      // A point of the twist has no multiple of order 3.
      const AffineCurve<Fp2<B>> curve(points.a);
      const Point<B> u = points.Named(hints, 0), v = points.Named(hints, 1);
      const Mask<B> on_curve =
          IsOnCurveVartime(curve.a, v, IsOnCurveVartime(curve.a, u));
      const Point<B> low_u = ToOrderThree(curve, u),
                     low_v = ToOrderThree(curve, v);
      return on_curve & HasOrderEll<3>(curve, low_u) &
             HasOrderEll<3>(curve, low_v) & ~SameX(low_u, low_v);
    }
  }
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_LANES_HINT_SOURCES_H_
