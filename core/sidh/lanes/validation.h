// Public-key validation (Costello, Longa and Naehrig, 2016, section 9), with
// the faults of docs/formats.md in their order. Keys are public, so this may
// branch.

#ifndef ISOKEX_CORE_SIDH_LANES_VALIDATION_H_
#define ISOKEX_CORE_SIDH_LANES_VALIDATION_H_

#include <cstddef>
#include <optional>

#include "core/base/reason.h"
#include "core/base/words.h"
#include "core/field/legendre.h"
#include "core/sidh/arithmetic.h"
#include "core/sidh/compression/basis3.h"
#include "core/sidh/compression/probes.h"
#include "core/sidh/isogeny/points.h"
#include "core/sidh/lanes/lane_io.h"
#include "core/sidh/lanes/tables.h"
#include "core/sidh/lanes/torsion.h"

namespace isokex::sidh {

// Judges one set of keys, whose points have order kEll^e.
template <class Parts, class B, int kEll>
class Validator {
 public:
  Validator(const Context& context, Checks checks,
            const Lanes<Challenge>& challenges)
      : context_(context),
        checks_(checks),
        challenges_(challenges),
        u_(ElligatorU<B>(context.set)) {}

  Lanes<Judged<PlainKey>> JudgeVartime(const Lanes<TripleWords>& keys) && {
    const XTriple<B> x = LoadTriples<B>(keys);
    RecordFault(IsZero(x[0] * x[1] * x[2]), Reason::kDegenerateCurve);
    const AffineCurve<Fp2<B>> curve(CurveThrough(x));
    CheckCurve(curve);
    KeptPowers powers;
    if (checks_ != Checks::kCheap && SoundLanes().Any())
      powers = {CheckPoints(curve, x), keys.size()};
    const Lanes<Fp2Words> curves = StoreFp2(curve.a, keys.size());
    return CollectLanes(keys.size(), [&](int lane) {
      return Judged<PlainKey>{{curves[lane], keys[lane], powers},
                              faults_[lane]};
    });
  }

  // Reaches the verdict that decompressing first would.
  Lanes<Judged<CompressedKey>> JudgeVartime(
      const Lanes<CompressedKey>& keys) && {
    const AffineCurve<Fp2<B>> curve(LoadFp2<B>(keys, &CompressedKey::a));
    PerLane<B, Hints> hints = FillLanes<B>(keys, &CompressedKey::hints);
    CheckCurve(curve);
    if (SoundLanes().Any()) hints = CheckHints(curve, hints);
    if (SoundLanes().Any())
      CheckScalars(curve, hints, LoadScalars<B, kEll>(keys));
    return CollectLanes(keys.size(), [&](int lane) {
      return Judged<CompressedKey>{
          {keys[lane].a, keys[lane].scalars, hints[lane]}, faults_[lane]};
    });
  }

 private:
  using P = typename B::Prime;
  using S = Scalar<P, kEll>;
  using Torsion = typename Parts::template Torsion<B, kEll>;

  // A lane keeps the first fault that is found in it.
  void RecordFault(Mask<B> lanes, Reason reason) {
    for (int lane = 0; lane < B::kLanes; ++lane) {
      if (lanes[lane] && !faults_[lane]) faults_[lane] = reason;
    }
  }

  void RecordFaults(const PointFaults<B>& faults) {
    RecordFault(faults.order, Reason::kWrongPointOrder);
    RecordFault(faults.dependent, Reason::kDependentPoints);
    RecordFault(faults.orientation, Reason::kWrongOrientation);
  }

  // Those without a fault so far.
  Mask<B> SoundLanes() const {
    return Mask<B>::From([&](int lane) { return !faults_[lane]; });
  }

  void CheckCurve(const AffineCurve<Fp2<B>>& curve) {
    const Point<B> j = JFraction(Projective(curve));
    RecordFault(IsZero(j.z), Reason::kDegenerateCurve);
    RecordFault(IsZero((j.x * Conjugate(j.z)).im), Reason::kSubfieldCurve);
  }

  // Returns the powers of Q, or null.
  const Point<B>* CheckPoints(const AffineCurve<Fp2<B>>& curve,
                              const XTriple<B>& x) {
    const PointFaults<B> faults =
        Torsion::ExaminePoints(curve, x, context_.workspace);
    Mask<B> has_basis = ~(faults.order | faults.dependent);
    if (kBasisAndEightSuffice)
      has_basis =
          IsOnCurveVartime(curve.a, Point<B>::FromAffine(x[0]), has_basis);
    CheckSupersingular(curve, has_basis);
    RecordFaults(faults);
    return faults.powers_of_q;
  }

  // Returns the hints to use.
  PerLane<B, Hints> CheckHints(const AffineCurve<Fp2<B>>& curve,
                               const PerLane<B, Hints>& given) {
    const auto basis = Parts::HintSource::template ResolveVartime<kEll, B>(
        {curve.a, u_}, given, checks_, SoundLanes());
    if (checks_ != Checks::kCheap) CheckSupersingular(curve, basis.proven);
    RecordFault(~basis.accepted, Reason::kBadBasisHint);
    return basis.hints;
  }

  void CheckScalars(const AffineCurve<Fp2<B>>& curve,
                    const PerLane<B, Hints>& hints,
                    const Matrices<B, kEll>& scalars) {
    for (int lane = 0; lane < B::kLanes; ++lane) {
      if (!faults_[lane]) faults_[lane] = FaultOfScalars(scalars[lane]);
    }
    if (!SoundLanes().Any()) return;
    RecordFaults(Torsion::ExamineScalarsVartime({curve.a, u_}, hints, scalars,
                                                checks_, context_.workspace));
  }

  // The number of points lies in Hasse's interval, which ends at (p + 1)^2 and
  // is 4p wide. So it is (p + 1)^2, and the curve is supersingular, if both
  // share a divisor above 4p. A basis of the 3^e3-torsion gives the divisor
  // 4 * 3^(2 e3). That is just short for p610, where a subgroup of order 8 must
  // make it up.
  static constexpr bool kBasisSuffices =
      kEll == 3 && LessBit(Scalar<P, 2>::kOrder, S::kOrder);
  static constexpr bool kBasisAndEightSuffice =
      kEll == 3 && !kBasisSuffices &&
      LessBit(Scalar<P, 2>::kOrder, MulWords(S::kOrder, 2));

  // The lanes whose basis proves the curve supersingular. Where the subgroup of
  // order 8 is needed, the basis must lie on the curve itself, not on its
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
  void CheckSupersingular(const AffineCurve<Fp2<B>>& curve, Mask<B> has_basis) {
    const Mask<B> undecided = SoundLanes() & ~ProvedByBasis(curve.a, has_basis);
    if (!undecided.Any()) return;
    const Fp2<B> w = u_ * Square(LoadFp2<B>(challenges_, &Challenge::number));
    const Point<B> random =
        Elligator(curve.a, w, NeedsFlipVartime(curve.a, w, undecided));
    const Point<B> multiple = Triple(curve, ToOrderThree(curve, random));
    RecordFault(undecided & ~IsZero(multiple.z), Reason::kNotSupersingular);
  }

  // The faults that the scalars show in either kind of torsion.
  static std::optional<Reason> FaultOfScalars(const ScalarMatrix<S>& m) {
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
    return std::nullopt;
  }

  const Context& context_;
  Checks checks_;
  const Lanes<Challenge>& challenges_;
  Fp2<B> u_;
  PerLane<B, std::optional<Reason>> faults_;
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_LANES_VALIDATION_H_
