// This file has the two ways in which an edition places its points of order
// ell^e. Each has its own walk, its own test of a key's points, and its own
// pairings.

#ifndef ISOKEX_CORE_SIDH_LANES_TORSION_H_
#define ISOKEX_CORE_SIDH_LANES_TORSION_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <new>
#include <span>

#include "core/base/workspace.h"
#include "core/field/mask.h"
#include "core/sidh/arithmetic.h"
#include "core/sidh/compression/decompose.h"
#include "core/sidh/compression/recombine.h"
#include "core/sidh/isogeny/points.h"
#include "core/sidh/isogeny/walk.h"
#include "core/sidh/lanes/other_suites.h"
#include "core/sidh/lanes/supersingularity.h"

namespace isokex::sidh {

// Each mask has the lanes whose P and Q have that fault.
template <class B>
struct PointFaults {
  Mask<B> order, dependent, orientation;
  // In these lanes, the points prove the curve supersingular.
  Mask<B> supersingular;
  // If the points are meant to be a basis, these are their multiples by ell^i
  // below their order: the last few of P, and all of Q.
  std::array<std::span<const Point<B>>, 2> powers;
};

template <int kEll, class B>
Mask<B> HasOrderEll(const AffineCurve<Fp2<B>>& curve, const Point<B>& p) {
  return ~IsZero(p.z) & IsZero(TimesEll<kEll>(curve, p).z);
}

// Returns [kEll^i]Q for each i below `count`, in the workspace.
template <int kEll, class B>
std::span<const Point<B>> PowersOfPoint(const AffineCurve<Fp2<B>>& curve,
                                        const Point<B>& q, int count,
                                        Workspace& workspace) {
  const std::span<Point<B>> powers = workspace.Take<Point<B>>(count);
  powers[0] = q;
  for (size_t i = 1; i < powers.size(); ++i)
    new (&powers[i]) Point<B>(TimesEll<kEll>(curve, powers[i - 1]));
  return powers;
}

// P and Q are a basis of the kEll^e-torsion. For 2, Q lies above (0, 0), so
// that no kernel P + [k]Q does.
template <class B, int kEll>
struct TorsionBasis {
  static constexpr int kExponent = B::Prime::Exponent(kEll);

  template <class Pending>
  static Curve<B> RunWalk(const AffineCurve<Fp2<B>>& start, const Walk<B>& walk,
                          Workspace& workspace) {
    return WalkFrom<kEll, kExponent, Pending>(start, walk, workspace);
  }

  static PointFaults<B> ExaminePointsVartime(const AffineCurve<Fp2<B>>& curve,
                                             const XTriple<B>& x,
                                             Workspace& workspace) {
    constexpr int kLow = kEll == 2 ? PairingProof<B>::kExponent : 1;
    constexpr int kKept =
        std::min(kExponent, std::max(kLow, SecondFilterExponent(kEll)));
    const Point<B> first = Point<B>::FromAffine(x[0]);
    const auto of_p = PowersOfPoint<kEll, B>(
        curve, TimesPower<kEll>(curve, first, kExponent - kKept), kKept,
        workspace);
    const auto of_q = PowersOfPoint<kEll, B>(curve, Point<B>::FromAffine(x[1]),
                                             kExponent, workspace);
    const Point<B>&p = of_p.back(), &q = of_q.back();
    PointFaults<B> faults = {
        .order = ~(HasOrderEll<kEll>(curve, p) & HasOrderEll<kEll>(curve, q)),
        .dependent = SameX(p, q),
        .orientation = kEll == 2 ? ~IsZero(q.x) : Mask<B>(),
        .powers = {of_p, of_q}};
    const Mask<B> sound =
        ~(faults.order | faults.dependent | faults.orientation);
    if constexpr (kEll == 2) {
      faults.supersingular =
          sound & PairingProof<B>::Holds(
                      curve, x, {of_p[kKept - kLow], of_q[kExponent - kLow]});
    } else {
      faults.supersingular = ProvedByBasisOfThreeVartime(curve.a, first, sound);
    }
    return faults;
  }

  // Does the same for a compressed key whose points have full order. Its
  // scalars tell it all.
  static PointFaults<B> ExamineScalarsVartime(
      const ElligatorPoints<B>& /*curve*/, const PerLane<B, Hints>& /*hints*/,
      const Matrices<B, kEll>& scalars, Checks /*checks*/,
      Workspace& /*workspace*/) {
    return {.dependent = ~Mask<B>::From(
                [&](int lane) { return scalars[lane].Determinant().IsUnit(); }),
            // Of the three points of order 2, (0, 0) is the multiple of U + V.
            .orientation = Mask<B>::From([&](int lane) {
              return kEll == 2 &&
                     !(scalars[lane].a1.IsUnit() && scalars[lane].b1.IsUnit());
            })};
  }

  static Pairings<B> PairVartime(const ElligatorPoints<B>& curve,
                                 const XTriple<B>& key, Workspace& workspace) {
    return PairAnyKeyVartime<kEll>(curve, key, workspace);
  }
};

// This serves the points of order 2^e2 of 2016. Both lie above (0, 0), so they
// are no basis: the multiple of P of order 4 has x = 1, and that of Q has x =
// -1.
template <class B>
struct PointsAboveOrigin {
  static constexpr int kExponent = B::Prime::kE2;

  // The first step's kernel is known, and needs formulas of its own.
  template <class Pending>
  static Curve<B> RunWalk(const AffineCurve<Fp2<B>>& start, Walk<B> walk,
                          Workspace& workspace) {
    const FourIsogenyAboveOrigin<B> isogeny(start);
    for (Point<B>& p : walk.carried) p = isogeny(p);
    walk.kernel = isogeny(walk.kernel);
    if (walk.on_kernel) walk.on_kernel(4, Point<B>::FromAffine(Fp2<B>::One()));
    if (walk.on_codomain) walk.on_codomain(4, isogeny.Codomain());
    return WalkFrom<2, kExponent - 2, Pending>(isogeny.Codomain(), walk,
                                               workspace);
  }

  static PointFaults<B> ExaminePointsVartime(const AffineCurve<Fp2<B>>& curve,
                                             const XTriple<B>& x,
                                             Workspace& /*workspace*/) {
    const auto of_order_four = [&](const Fp2<B>& affine) {
      return TimesPower<2>(curve, Point<B>::FromAffine(affine), kExponent - 2);
    };
    const Point<B> p = of_order_four(x[0]), q = of_order_four(x[1]);
    return {.order = ~(HasOrderEll<2>(curve, TimesPower<2>(curve, p, 1)) &
                       HasOrderEll<2>(curve, TimesPower<2>(curve, q, 1))),
            .dependent = SameX(p, q),
            .orientation = ~(IsZero(p.x - p.z) & IsZero(q.x + q.z))};
  }

  // The scalars do not tell where x is 1, so this takes the points themselves.
  static PointFaults<B> ExamineScalarsVartime(const ElligatorPoints<B>& curve,
                                              const PerLane<B, Hints>& hints,
                                              const Matrices<B, 2>& scalars,
                                              Checks checks,
                                              Workspace& workspace) {
    if (checks == Checks::kCheap) return {};
    const AffineCurve<Fp2<B>> affine(curve.a);
    return ExaminePointsVartime(
        affine,
        RecombineVartime<2>(affine, NamedBasis<2>(curve, hints), scalars,
                            workspace),
        workspace);
  }

  static Pairings<B> PairVartime(const ElligatorPoints<B>& curve,
                                 const XTriple<B>& key, Workspace& workspace) {
    return PairKeyAboveOriginVartime(curve.a, key, workspace);
  }
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_LANES_TORSION_H_
