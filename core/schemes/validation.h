// Public-key validation (Costello, Longa and Naehrig, 2016, section 9), with
// the faults of docs/formats.md in their order. Keys are public, so this may
// branch.

#ifndef ISOKEX_CORE_SCHEMES_VALIDATION_H_
#define ISOKEX_CORE_SCHEMES_VALIDATION_H_

#include <cstddef>

#include "core/base/reason.h"
#include "core/base/words.h"
#include "core/compression/basis2.h"
#include "core/compression/basis3.h"
#include "core/compression/decompose.h"
#include "core/compression/probes.h"
#include "core/compression/recombine.h"
#include "core/curve/montgomery.h"
#include "core/schemes/arithmetic.h"
#include "core/schemes/lane_io.h"
#include "core/schemes/tables.h"

namespace isokex {

// For keys whose points have order kEll^e.
template <class B, int kEll>
class Validator {
 public:
  Validator(const Context& context, Checks checks, Lanes lanes)
      : context_(context),
        checks_(checks),
        lanes_(lanes),
        u_(ElligatorU<B>(context.set)) {}

  void CheckPlainVartime() const {
    const Triple<B> x = ReadTriples<B>(lanes_);
    Blame(IsZero(x[0] * x[1] * x[2]), Reason::kDegenerateCurve, lanes_);
    const AffineCurve<Fp2<B>> curve(CurveThrough(x));
    WriteCurves(curve.a, lanes_);
    CheckCurve(curve);
    if (checks_ == Checks::kCheap || !Blameless<B>(lanes_).Any()) return;

    const PointFaults faults = ExaminePoints(curve, x);
    Mask<B> has_basis = ~(faults.order | faults.dependent);
    if (kBasisAndEightSuffice)
      has_basis =
          IsOnCurveVartime(curve.a, Point<B>::FromAffine(x[0]), has_basis);
    CheckSupersingular(curve, has_basis);
    Report(faults);
  }

  // Reaches the verdict of decompressing first, from the scalars alone.
  void CheckCompressedVartime() const {
    const AffineCurve<Fp2<B>> curve(ReadCurves<B>(lanes_));
    CheckCurve(curve);
    if (!Blameless<B>(lanes_).Any()) return;

    PerLane<B, Hints> hints = ReadHints<B>(lanes_);
    Mask<B> named = Mask<B>::From([&](int lane) {
      return kEll == 2 || (hints[lane].first != 0 && hints[lane].second != 0);
    });
    Mask<B> has_basis;
    if (context_.set.Is2016()) {
      named = FindBasis(curve, hints);
      for (size_t i = 0; i < lanes_.size(); ++i)
        lanes_[i]->key.hints = hints[i];
    } else if (checks_ == Checks::kFullWithFirstHints) {
      PerLane<B, Hints> first;
      named = FindBasis(curve, first);
      named = named & Mask<B>::From(
                          [&](int lane) { return first[lane] == hints[lane]; });
    } else if (checks_ == Checks::kFull) {
      has_basis = named = named & NamesBasis(curve, hints);
    }
    if (checks_ != Checks::kCheap) CheckSupersingular(curve, has_basis);
    Blame(~named, Reason::kBadBasisHint, lanes_);

    const Matrices<B, kEll> scalars = ReadScalars<B, kEll>(lanes_);
    for (size_t i = 0; i < lanes_.size(); ++i) {
      if (lanes_[i]->fault == Reason::kUnspecified)
        lanes_[i]->fault = FaultOfScalars(scalars[i]);
    }
    if (context_.set.AboveOrigin(kEll) && checks_ != Checks::kCheap &&
        Blameless<B>(lanes_).Any()) {
      const auto basis = NamedBasis<kEll, B>({curve.a, u_}, hints);
      Report(ExaminePoints(curve, RecombineVartime<kEll>(curve, basis, scalars,
                                                         context_.workspace)));
    }
  }

 private:
  using P = typename B::Prime;
  using S = Scalar<P, kEll>;

  struct PointFaults {
    Mask<B> order, dependent, orientation;
  };

  void CheckCurve(const AffineCurve<Fp2<B>>& curve) const {
    const Point<B> j = JFraction(Projective(curve));
    Blame(IsZero(j.z), Reason::kDegenerateCurve, lanes_);
    Blame(IsZero((j.x * Conjugate(j.z)).im), Reason::kSubfieldCurve, lanes_);
  }

  // Hasse's interval ends at (p + 1)^2 and is 4p wide, so an order is that one
  // if both share a divisor above 4p. A basis of the 3^e3-torsion gives 4 *
  // 3^(2 e3). That is just short for p610, where a subgroup of order 8 must
  // make it up.
  static constexpr bool kBasisSuffices =
      kEll == 3 && LessBit(Scalar<P, 2>::kOrder, S::kOrder);
  static constexpr bool kBasisAndEightSuffice =
      kEll == 3 && !kBasisSuffices &&
      LessBit(Scalar<P, 2>::kOrder, MulWords(S::kOrder, 2));

  // In the second case the basis must lie on the curve itself, not on its
  // twist.
  static Mask<B> ProvedByBasis(const Fp2<B>& a, Mask<B> has_basis) {
    if (!kBasisAndEightSuffice) return kBasisSuffices ? has_basis : Mask<B>();
    // Then the points with x = 1 and x = -1, both of order 4, are rational.
    const auto two = Twice(Fp2<B>::One());
    return IsSquareVartime(a - two, IsSquareVartime(a + two, has_basis));
  }

  // A supersingular Montgomery curve outside the subfield has (p + 1)^2 points
  // itself, not on its twist. So a random point of it must vanish times p + 1,
  // which is cheaper to compute than p.
  void CheckSupersingular(const AffineCurve<Fp2<B>>& curve,
                          Mask<B> has_basis) const {
    const Mask<B> open =
        Blameless<B>(lanes_) & ~ProvedByBasis(curve.a, has_basis);
    if (!open.Any()) return;
    const Fp2<B> w = u_ * Square(ReadFp2<B>(lanes_, [](const Lane& lane) {
                       return lane.challenge;
                     }));
    const Point<B> random =
        Elligator(curve.a, w, NeedsFlipVartime(curve.a, w, open));
    const Point<B> multiple = Treble(curve, ToOrderThree(curve, random));
    Blame(open & ~IsZero(multiple.z), Reason::kNotSupersingular, lanes_);
  }

  static Mask<B> HasOrderEll(const AffineCurve<Fp2<B>>& curve,
                             const Point<B>& p) {
    return ~IsZero(p.z) & IsZero(TimesPower<kEll>(curve, p, 1).z);
  }

  PointFaults ExaminePoints(const AffineCurve<Fp2<B>>& curve,
                            const Triple<B>& x) const {
    const int above = context_.set.AboveOrigin(kEll) ? 1 : 0;
    const Point<B> p = TimesPower<kEll>(curve, Point<B>::FromAffine(x[0]),
                                        S::kExponent - 1 - above);
    const Point<B> q = TimesPower<kEll>(curve, Point<B>::FromAffine(x[1]),
                                        S::kExponent - 1 - above);
    PointFaults faults;
    faults.order = ~(HasOrderEll(curve, TimesPower<kEll>(curve, p, above)) &
                     HasOrderEll(curve, TimesPower<kEll>(curve, q, above)));
    faults.dependent = SameX(p, q);
    if (kEll == 2)
      faults.orientation = context_.set.AboveOrigin(kEll)
                               ? ~(IsZero(p.x - p.z) & IsZero(q.x + q.z))
                               : ~IsZero(q.x);
    return faults;
  }

  void Report(const PointFaults& faults) const {
    Blame(faults.order, Reason::kWrongPointOrder, lanes_);
    Blame(faults.dependent, Reason::kDependentPoints, lanes_);
    Blame(faults.orientation, Reason::kWrongOrientation, lanes_);
  }

  Mask<B> FindBasis(const AffineCurve<Fp2<B>>& curve,
                    PerLane<B, Hints>& hints) const {
    // A refused curve might use up every try, so a sound one stands in for it.
    const Mask<B> sound = Blameless<B>(lanes_);
    size_t stand_in = 0;
    while (!sound[stand_in]) ++stand_in;
    const AffineCurve<Fp2<B>> searched(
        Select(sound, curve.a, Fp2<B>::Broadcast(curve.a.Extract(stand_in))));
    if constexpr (kEll == 2) {
      return FindEntangledBasisVartime(searched.a, hints);
    } else {
      OrderProbe<B> probe(searched);
      return FindElligatorBasisVartime<B>({searched.a, u_}, probe, hints);
    }
  }

  Mask<B> NamesBasis(const AffineCurve<Fp2<B>>& curve,
                     const PerLane<B, Hints>& hints) const {
    if constexpr (kEll == 2) {
      return NamesEntangledBasisVartime(curve.a, hints);
    } else {
      // A point of the twist has no multiple of order 3.
      const ElligatorPoints<B> points = {curve.a, u_};
      const Point<B> u = points.Named(hints, 0), v = points.Named(hints, 1);
      const Mask<B> on_curve =
          IsOnCurveVartime(curve.a, v, IsOnCurveVartime(curve.a, u));
      const Point<B> low_u = ToOrderThree(curve, u),
                     low_v = ToOrderThree(curve, v);
      return on_curve & HasOrderEll(curve, low_u) & HasOrderEll(curve, low_v) &
             ~SameX(low_u, low_v);
    }
  }

  Reason FaultOfScalars(const ScalarMatrix<S>& m) const {
    const auto is_identity = [](const S& a, const S& b) {
      return a.IsZero() && b.IsZero();
    };
    // Of the three points of order 2, (0, 0) is the multiple of U + V.
    const auto is_origin = [](const S& a, const S& b) {
      return kEll == 2 && (a - b).IsZero() && (a + a).IsZero();
    };
    if (is_identity(m.a0, m.b0) || is_identity(m.a1, m.b1))
      return Reason::kWrongPointOrder;
    if (is_identity(m.a0 - m.a1, m.b0 - m.b1) ||
        is_identity(m.a0 + m.a1, m.b0 + m.b1)) {
      return Reason::kDependentPoints;
    }
    if (is_origin(m.a0, m.b0) || is_origin(m.a1, m.b1) ||
        is_origin(m.a0 - m.a1, m.b0 - m.b1)) {
      return Reason::kDegenerateCurve;
    }
    if (!(m.a0.IsUnit() || m.b0.IsUnit()) ||
        !(m.a1.IsUnit() || m.b1.IsUnit())) {
      return Reason::kWrongPointOrder;
    }
    if (context_.set.AboveOrigin(kEll)) return Reason::kUnspecified;
    if (!m.Determinant().IsUnit()) return Reason::kDependentPoints;
    if (kEll == 2 && !(m.a1.IsUnit() && m.b1.IsUnit()))
      return Reason::kWrongOrientation;
    return Reason::kUnspecified;
  }

  const Context& context_;
  Checks checks_;
  Lanes lanes_;
  Fp2<B> u_;
};

}  // namespace isokex

#endif  // ISOKEX_CORE_SCHEMES_VALIDATION_H_
