// What is derived from a parameter set on first use, and then kept for good.

#ifndef ISOKEX_CORE_SCHEMES_TABLES_H_
#define ISOKEX_CORE_SCHEMES_TABLES_H_

#include <array>
#include <cstddef>
#include <memory>
#include <mutex>

#include "core/base/workspace.h"
#include "core/compression/logarithms.h"
#include "core/compression/miller_function.h"
#include "core/compression/pairing.h"
#include "core/compression/pairing_in_lanes.h"
#include "core/curve/affine.h"
#include "core/curve/fixed_base.h"
#include "core/curve/montgomery.h"
#include "core/field/spare_lanes.h"
#include "core/scalar/scalar.h"
#include "core/schemes/arithmetic.h"
#include "core/schemes/parameter_set.h"

namespace isokex {

// One T for each parameter set of T's prime.
template <class T>
const T& TablesOf(const ParameterSet& set) {
  static std::array<std::once_flag, 3> once;
  static std::array<const T*, 3> tables;
  const auto family = static_cast<size_t>(set.family);
  std::call_once(once[family], [&] { tables[family] = new T(set); });
  return *tables[family];
}

template <class B>
Triple<B> ConstantTriple(const TripleWords& x) {
  return {Constant2<B>(x[0]), Constant2<B>(x[1]), Constant2<B>(x[2])};
}

template <class B>
Fp2<B> ElligatorU(const ParameterSet& set) {
  return Constant2<B>({{set.elligator_u}, {1}});
}

// For the party whose isogeny has degree kEll^e.
template <class B, int kEll>
struct KeyGenerationTables {
  explicit KeyGenerationTables(const ParameterSet& set)
      : start(Constant2<B>(set.start_a)),
        carried(ConstantTriple<B>(set.Basis(OtherEll(kEll)))) {
    const Triple<B> basis = ConstantTriple<B>(set.Basis(kEll));
    if (set.Is2016()) {
      ladder = std::make_unique<FixedBaseOverFp<B>>(start.a, basis, carried[1],
                                                    set.SecretBits(kEll));
    } else {
      ladder = std::make_unique<FixedBaseOverFp2<B>>(start, basis,
                                                     set.SecretBits(kEll));
    }
  }

  AffineCurve<Fp2<B>> start;
  Triple<B> carried;
  std::unique_ptr<FixedBase<B>> ladder;
};

template <class B, int kEll>
const StoredLogarithms<B, kEll>& StoredLogarithmsOf(Workspace& workspace) {
  static const auto* const method = new StoredLogarithms<B, kEll>(workspace);
  return *method;
}

template <int kEll, class Wide, class B, size_t N>
std::array<Logs<B, kEll>, N> LogarithmsVartime(std::array<Unitary<B>, N> values,
                                               bool on_the_fly,
                                               Workspace& workspace) {
  std::array<Logs<B, kEll>, N> logs;
  if (on_the_fly) {
    static const auto* const method = new OnTheFlyLogarithms<B, kEll>;
    method->TakeVartime(values, logs, workspace);
  } else if constexpr (kHasSpareLanes<B, Wide>) {
    Unitary<Wide> all = Spread<Wide>(values);
    Logs<Wide, kEll> lanes;
    StoredLogarithmsOf<Wide, kEll>(workspace).TakeVartime(
        {&all, 1}, {&lanes, 1}, workspace);
    for (size_t i = 0; i < N; ++i) logs[i] = {lanes[i]};
  } else {
    StoredLogarithmsOf<B, kEll>(workspace).TakeVartime(values, logs, workspace);
  }
  return logs;
}

// For pairings of order kEll^e on the starting curve. They are taken with a
// basis (S, T) over the subfield, and then changed to the set's own (P, Q).
template <class B, int kEll>
class PairingTables {
 public:
  using Log = Scalar<typename B::Prime, kEll>;

  explicit PairingTables(const ParameterSet& set) {
    Workspace workspace;
    const Fp2<B> a = Constant2<B>(set.start_a);
    const PointPair<B> subfield =
        LiftPair(a, ConstantTriple<B>(*set.subfield_bases[kEll - 2]));
    for (const auto& function : MillerFunctions<kEll>(a, subfield, workspace)) {
      tables_.emplace_back(function);
    }

    // A point of the other torsion changes no pairing, and moves its argument
    // off the zeros of the Miller functions.
    const AffinePoint<B> offset =
        Lift(a, Constant2<B>(set.Basis(OtherEll(kEll))[0]));
    const auto pair = [&](const PointPair<B>& points) {
      return PairWithPoints(
          functions(), {Add(a, points[0], offset), Add(a, points[1], offset)});
    };
    subfield_pairing_ = pair(subfield)[0];
    const auto [a0, b0, a1, b1] =
        pair(LiftPair(a, ConstantTriple<B>(set.Basis(kEll))));
    const auto logs = LogarithmsVartime<kEll, B>(
        std::array{subfield_pairing_, a0, b0, a1, b1},
        /*on_the_fly=*/true, workspace);
    change_ =
        ScalarMatrix<Log>{logs[1][0], logs[2][0], logs[3][0], logs[4][0]} *
        logs[0][0].Inverse();
  }

  auto functions() const {
    return std::array{tables_[0].function(), tables_[1].function()};
  }
  // Of S and T.
  const Unitary<B>& subfield_pairing() const { return subfield_pairing_; }
  // P and Q over S and T.
  const ScalarMatrix<Log>& change() const { return change_; }

 private:
  std::vector<SubfieldMillerTable<B, kEll>> tables_;
  Unitary<B> subfield_pairing_;
  ScalarMatrix<Log> change_;
};

// Its functions again, for a single operation with lanes to spare.
template <class B, class Wide, int kEll>
struct PairingTablesInLanes {
  explicit PairingTablesInLanes(const ParameterSet& set)
      : functions(TablesOf<PairingTables<B, kEll>>(set).functions()) {}

  FunctionsInLanes<B, Wide, kEll> functions;
};

}  // namespace isokex

#endif  // ISOKEX_CORE_SCHEMES_TABLES_H_
