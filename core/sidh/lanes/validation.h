// This file validates public keys (Costello, Longa and Naehrig, 2016, section
// 9), with the faults of docs/formats.md in their order. Keys are public, so
// this may branch.

#ifndef ISOKEX_CORE_SIDH_LANES_VALIDATION_H_
#define ISOKEX_CORE_SIDH_LANES_VALIDATION_H_

#include <cstddef>
#include <optional>

#include "core/base/reason_enum.h"
#include "core/sidh/arithmetic.h"
#include "core/sidh/isogeny/points.h"
#include "core/sidh/lanes/cleared_basis.h"
#include "core/sidh/lanes/hint_sources.h"
#include "core/sidh/lanes/lane_io.h"
#include "core/sidh/lanes/other_suites.h"
#include "core/sidh/lanes/supersingularity.h"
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
      return Judged<PlainKey>{
          {curves[lane], keys[lane], powers, foreign_[lane]}, faults_[lane]};
    });
  }

  // Reaches the verdict that decompressing first would.
  Lanes<Judged<CompressedKey>> JudgeVartime(
      const Lanes<CompressedKey>& keys) && {
    const AffineCurve<Fp2<B>> curve(LoadFp2<B>(keys, &CompressedKey::a));
    PerLane<B, Hints> hints = FillLanes<B>(keys, &CompressedKey::hints);
    CheckCurve(curve);
    if (SoundLanes().Any()) {
      const ResolvedHints<B> basis = ResolveHints(curve, hints);
      if (checks_ != Checks::kCheap)
        CheckSupersingular(curve, basis.supersingular);
      RecordFault(~basis.accepted, Reason::kBadBasisHint);
      hints = basis.hints;
    }
    if (SoundLanes().Any())
      CheckScalars(curve, hints, LoadScalars<B, kEll>(keys));
    return CollectLanes(keys.size(), [&](int lane) {
      return Judged<CompressedKey>{
          {keys[lane].a, keys[lane].scalars, hints[lane]}, faults_[lane]};
    });
  }

  // Does the same for the key in a compressed ciphertext.
  Lanes<Judged<ClearedKey>> JudgeAndClearVartime(
      const Lanes<CompressedKey>& keys) && {
    const AffineCurve<Fp2<B>> curve(LoadFp2<B>(keys, &CompressedKey::a));
    const PerLane<B, Hints> hints = FillLanes<B>(keys, &CompressedKey::hints);
    Lanes<ClearedKey> cleared(keys.size());
    CheckCurve(curve);
    if (SoundLanes().Any()) {
      const Mask<B> accepted = ResolveHints(curve, hints).accepted;
      const ClearedBasis<B> basis(curve, hints, accepted & SoundLanes(),
                                  context_.workspace);
      CheckSupersingular(curve, basis.supersingular);
      RecordFault(~accepted, Reason::kBadBasisHint);
      CheckScalars(curve, hints, LoadScalars<B, kEll>(keys));
      const Lanes<TripleWords> points = StoreTriples(basis.x, keys.size());
      cleared = CollectLanes(keys.size(), [&](int lane) {
        ClearedKey key = {
            {keys[lane].a, points[lane], {basis.powers.data(), keys.size()}},
            keys[lane].scalars,
            basis.above_one[lane] == 1};
        if (basis.v_is_negated[lane]) {
          for (const int b : {1, 3})
            key.scalars[b] = (S() - S(key.scalars[b])).words();
        }
        return key;
      });
    }
    return CollectLanes(keys.size(), [&](int lane) {
      return Judged<ClearedKey>{cleared[lane], faults_[lane]};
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

  // Returns the lanes without a fault so far.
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
        Torsion::ExaminePointsVartime(curve, x, context_.workspace);
    CheckSupersingular(curve, faults.supersingular);
    RecordFaults(faults);
    if (checks_ == Checks::kFull && !faults.powers[0].empty()) {
      foreign_ = TablesOf<OtherSuitesOf<B, kEll>>(context_.set)
                     .FindVartime(curve.a, x, faults.powers, SoundLanes());
      RecordFault(
          Mask<B>::From([&](int lane) { return foreign_[lane] != nullptr; }),
          Reason::kOtherSuite);
    }
    return faults.powers[1].data();
  }

  ResolvedHints<B> ResolveHints(const AffineCurve<Fp2<B>>& curve,
                                const PerLane<B, Hints>& given) const {
    return Parts::HintSource::template ResolveVartime<kEll, B>(
        {curve.a, u_}, given, checks_, SoundLanes());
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

  void CheckSupersingular(const AffineCurve<Fp2<B>>& curve, Mask<B> proven) {
    const Mask<B> undecided = SoundLanes() & ~proven;
    if (!undecided.Any()) return;
    const Fp2<B> w = u_ * Square(LoadFp2<B>(challenges_, &Challenge::number));
    RecordFault(RefutedByRandomPointVartime(curve, w, undecided),
                Reason::kNotSupersingular);
  }

  // Returns the faults that the scalars show in either kind of torsion.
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
  typename OtherSuites<B>::Found foreign_{};
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_LANES_VALIDATION_H_
