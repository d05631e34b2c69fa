// This file finds a basis of the 3^e3-torsion from Elligator 2 (Costello, Jao,
// Longa, Naehrig, Renes and Urbanik, 2017, section 3). The points keep their
// cofactor.

#ifndef ISOKEX_CORE_SIDH_COMPRESSION_BASIS3_H_
#define ISOKEX_CORE_SIDH_COMPRESSION_BASIS3_H_

#include <array>
#include <cstdint>

#include "core/field/fp2.h"
#include "core/field/mask.h"
#include "core/field/roots.h"
#include "core/sidh/compression/hints.h"
#include "core/sidh/isogeny/affine.h"
#include "core/sidh/isogeny/points.h"

namespace isokex::sidh {

// Returns the point with x = -A / (1 + w), or -x - A where flipped. If w is no
// square, one of the two is on the curve.
template <class B>
Point<B> Elligator(const Fp2<B>& a, const Fp2<B>& w, Mask<B> flip) {
  const Fp2<B> minus_a = Reduce(-a);
  return {Select(flip, minus_a * w, minus_a), Reduce(w + Fp2<B>::One())};
}

// Returns whether the first of those two points lies on the twist.
template <class B>
Mask<B> NeedsFlipVartime(const Fp2<B>& a, const Fp2<B>& w, Mask<B> wanted) {
  return wanted & ~IsOnCurveVartime(a, Elligator(a, w, {}), wanted);
}

// These are the candidates for a basis, on one curve in each lane.
template <class B>
struct ElligatorPoints {
  // Returns the w = u n^2 that Elligator takes for a counter n. Counters 20 and
  // 21 name one point, as in Microsoft's library.
  template <class CounterOfLane>
  Fp2<B> Weight(CounterOfLane counter) const {
    PerLane<B, IntegerOf<B>> n;
    for (int lane = 0; lane < B::kLanes; ++lane) {
      const uint64_t value = counter(lane);
      n[lane] = {value <= 20 ? value : value - 1};
    }
    return Square(FromWords<B>(n)) * u;
  }

  // Returns the point that the hints name: U if `which` is 0, and V if it is 1.
  Point<B> Named(const PerLane<B, Hints>& hints, int which) const {
    return Elligator(a, Weight([&](int lane) {
                       return which == 0 ? hints[lane].first
                                         : hints[lane].second;
                     }),
                     Mask<B>::From([&](int lane) {
                       return hints[lane].flips >> which & 1;
                     }));
  }

  // Returns U, V and U - V. The choice of a root fixes the sign of V. See
  // Naehrig and Renes (2019), section 4.1.
  std::array<Point<B>, 3> Basis(const PerLane<B, Hints>& hints) const {
    const Fp2<B> x = Named(hints, 0).Affine();
    const Fp2<B> z = Named(hints, 1).Affine();
    const Fp2<B> b = BiquadraticTerm(a, x, z);
    const Fp2<B> gap = Square(x - z);
    const auto quarter = Square(b) - gap * Square(x * z - Fp2<B>::One());
    const Fp2<B> root = SquareRoot(Reduce(Twice(Twice(quarter))));
    return {Point<B>::FromAffine(x),
            Point<B>::FromAffine(z),
            {Reduce(Twice(b) + NegateIf(IsNegative(root), root)),
             Reduce(Twice(gap))}};
  }

  const Fp2<B>& a;
  const Fp2<B>& u;  // This is no square.
};

// Writes the first hints that name a basis, and returns the lanes that have
// any. The probe is shown each candidate and the lanes that still seek U and V.
// It returns those where the point will do, which the hints make public.
template <class B, class Probe>
Mask<B> FindElligatorBasisVartime(const ElligatorPoints<B>& points,
                                  Probe& probe, PerLane<B, Hints>& hints) {
  Mask<B> has_u, has_v;
  hints = {};
  for (int counter = 1; counter <= kLastBasisTry && !has_v.All(); ++counter) {
    const Fp2<B> w = points.Weight([&](int) { return counter; });
    const Mask<B> flip = NeedsFlipVartime(points.a, w, ~has_v);
    const Mask<B> taken =
        probe.Try(Elligator(points.a, w, flip), ~has_u, has_u & ~has_v);
    for (int lane = 0; lane < B::kLanes; ++lane) {
      if (!taken[lane]) continue;
      (has_u[lane] ? hints[lane].second : hints[lane].first) = counter;
      hints[lane].flips |= flip[lane] << has_u[lane];
    }
    has_v = has_v | (taken & has_u);
    has_u = has_u | taken;
  }
  return has_v;
}

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_COMPRESSION_BASIS3_H_
