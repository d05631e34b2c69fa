// This file has what is derived from a parameter set on first use, and then
// kept for good.

#ifndef ISOKEX_CORE_SIDH_LANES_TABLES_H_
#define ISOKEX_CORE_SIDH_LANES_TABLES_H_

#include <array>
#include <cstddef>
#include <vector>

#include "core/base/workspace.h"
#include "core/sidh/arithmetic.h"
#include "core/sidh/compression/fixed_combiner.h"
#include "core/sidh/compression/logarithms.h"
#include "core/sidh/compression/miller_function.h"
#include "core/sidh/compression/pairing.h"
#include "core/sidh/compression/scalar.h"
#include "core/sidh/isogeny/affine.h"
#include "core/sidh/isogeny/points.h"
#include "core/sidh/lanes/lane_io.h"
#include "core/sidh/lanes/table_cache.h"
#include "core/sidh/parameter_set.h"

namespace isokex::sidh {

// Returns the set's T, which it builds on first use.
template <class T>
const T& TablesOf(const ParameterSet& set) {
  static TableCache& cache = *new TableCache;
  return *static_cast<const T*>(cache.Get(
      set, [](const ParameterSet& own) -> const void* { return new T(own); }));
}

template <class B>
Fp2<B> ElligatorU(const ParameterSet& set) {
  return Constant2<B>({{set.elligator_u}, {1}});
}

// These tables serve the party whose isogeny has degree kEll^e.
template <class Parts, class B, int kEll>
struct KeyGenerationTables {
  explicit KeyGenerationTables(const ParameterSet& set)
      : start(Constant2<B>(set.edition.start_a)),
        carried(LoadConstant<B>(set.Basis(OtherEll(kEll)))),
        fixed_base(start, LoadConstant<B>(set.Basis(kEll)), carried,
                   set.Secrets(kEll).bits) {}

  AffineCurve<Fp2<B>> start;
  // This is the other party's basis, whose images are the public key.
  XTriple<B> carried;
  typename Parts::template FixedBase<B, kEll> fixed_base;
};

// These tables serve to make the key in a compressed ciphertext again.
template <class B>
struct ReencryptionTables {
  explicit ReencryptionTables(const ParameterSet& set)
      : combiner(AffineCurve<Fp2<B>>(Constant2<B>(set.edition.start_a)),
                 LoadConstant<B>(set.Basis(2))) {}

  FixedCombiner<B> combiner;
};

template <class B, int kEll>
const StoredLogarithms<B, kEll>& StoredLogarithmsOf(Workspace& workspace) {
  static const auto* const method = new StoredLogarithms<B, kEll>(workspace);
  return *method;
}

// Returns the logarithms of pairing values, up to a common unit.
template <int kEll, class B, size_t N>
std::array<Logs<B, kEll>, N> LogarithmsVartime(std::array<Unitary<B>, N> values,
                                               bool on_the_fly,
                                               Workspace& workspace) {
  std::array<Logs<B, kEll>, N> logs;
  if (on_the_fly) {
    static const auto* const method = new OnTheFlyLogarithms<B, kEll>;
    method->TakeVartime(values, logs, workspace);
  } else if constexpr (HasSpareLanes<B>) {
    // A single call has enough values to be worth a vector.
    using Wide = typename B::Wide;
    Unitary<Wide> all = Fp2From<Wide>(
        [&](size_t lane) { return ToWords(values[lane % N])[0]; });
    Logs<Wide, kEll> of_all;
    StoredLogarithmsOf<Wide, kEll>(workspace).TakeVartime(
        {&all, 1}, {&of_all, 1}, workspace);
    for (size_t i = 0; i < N; ++i) logs[i] = {of_all[i]};
  } else {
    StoredLogarithmsOf<B, kEll>(workspace).TakeVartime(values, logs, workspace);
  }
  return logs;
}

// These tables serve pairings of order kEll^e on the starting curve. They are
// taken with a basis (S, T) over the subfield, and then changed to the set's
// own (P, Q).
template <class B, int kEll>
class PairingTables {
 public:
  using Log = Scalar<typename B::Prime, kEll>;

  explicit PairingTables(const ParameterSet& set) {
    Workspace workspace;
    const Fp2<B> a = Constant2<B>(set.edition.start_a);
    const PointPair<B> subfield =
        LiftPair(a, LoadConstant<B>(set.subfield_bases[kEll - 2]));
    for (const auto& function : MillerFunctions<kEll>(a, subfield, workspace)) {
      tables_.emplace_back(function);
    }

    // A point of the other torsion changes no pairing, and moves its argument
    // off the zeros of the Miller functions.
    const AffinePoint<B> offset =
        Lift(a, LoadConstant<B>(set.Basis(OtherEll(kEll))[0]));
    const auto pair = [&](const PointPair<B>& points) {
      return PairWithPoints(
          functions(), {Add(a, points[0], offset), Add(a, points[1], offset)});
    };
    subfield_pairing_ = pair(subfield)[0];
    const auto [a0, b0, a1, b1] =
        pair(LiftPair(a, LoadConstant<B>(set.Basis(kEll))));
    const auto logs =
        LogarithmsVartime<kEll>(std::array{subfield_pairing_, a0, b0, a1, b1},
                                /*on_the_fly=*/true, workspace);
    change_ =
        ScalarMatrix<Log>{logs[1][0], logs[2][0], logs[3][0], logs[4][0]} *
        logs[0][0].Inverse();
  }

  auto functions() const {
    return std::array{tables_[0].function(), tables_[1].function()};
  }
  // Returns the pairing of S and T.
  const Unitary<B>& subfield_pairing() const { return subfield_pairing_; }
  // Returns the coordinates of P and Q over S and T.
  const ScalarMatrix<Log>& change() const { return change_; }

 private:
  std::vector<SubfieldMillerTable<B, kEll>> tables_;
  Unitary<B> subfield_pairing_;
  ScalarMatrix<Log> change_;
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_LANES_TABLES_H_
