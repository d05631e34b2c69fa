// This file converts between plain and compressed keys, in every lane of a back
// end.

#ifndef ISOKEX_CORE_SIDH_LANES_KEY_COMPRESSOR_H_
#define ISOKEX_CORE_SIDH_LANES_KEY_COMPRESSOR_H_

#include <array>
#include <cstddef>

#include "core/base/reason_enum.h"
#include "core/sidh/arithmetic.h"
#include "core/sidh/compression/decompose.h"
#include "core/sidh/compression/recombine.h"
#include "core/sidh/compression/scalar.h"
#include "core/sidh/isogeny/dual.h"
#include "core/sidh/lanes/lane_io.h"
#include "core/sidh/lanes/tables.h"

namespace isokex::sidh {

// It serves keys on the given curves, whose points have order kEll^e. It is
// variable-time in the public key only.
template <class Parts, class B, int kEll>
class KeyCompressor {
 public:
  using Compressed = Lanes<Judged<CompressedKey>>;

  KeyCompressor(const Context& context, const Lanes<Fp2Words>& curves)
      : context_(context),
        curves_(curves),
        a_(LoadFp2<B>(curves)),
        u_(ElligatorU<B>(context.set)) {}

  // Compresses any valid key.
  Compressed CompressVartime(const XTriple<B>& key) const {
    const Pairings<B> pairings = Parts::template Torsion<B, kEll>::PairVartime(
        {a_, u_}, key, context_.workspace);
    const auto logs = Logarithms(pairings.values);
    return KeysOf(pairings, [&](size_t lane) {
      return WithFirstUnitOne(MatrixOf(logs, lane));
    });
  }

  // Compresses one's own key, from the dual of the walk that led to its curve.
  Compressed CompressOwnVartime(const DualWalk<B, OtherEll(kEll)>& dual,
                                Scale scale) const {
    const auto& tables = TablesOf<PairingTables<B, kEll>>(context_.set);
    const Pairings<B> pairings = PairOwnKeyVartime<kEll, B>(
        {a_, u_}, Constant2<B>(context_.set.edition.start_a),
        tables.functions(), dual);
    if (scale == Scale::kFirstUnitIsOne) {
      const auto logs = Logarithms(pairings.values);
      return KeysOf(pairings, [&](size_t lane) {
        return WithFirstUnitOne(tables.change() * MatrixOf(logs, lane));
      });
    }
    // The logarithms are the scalars times that of g, the pairing of U and V.
    // The key's own points pair to g^determinant, and also to the pairing on
    // the starting curve raised to the degree, which the basis's cofactor
    // cancels.
    const auto& [a0, b0, a1, b1] = pairings.values;
    const auto logs =
        Logarithms(std::array{a0, b0, a1, b1, tables.subfield_pairing()});
    return KeysOf(pairings, [&](size_t lane) {
      const Matrix scaled = MatrixOf(logs, lane);
      return WithCanonicalSign(
          tables.change() * scaled *
          (logs[4][lane] * scaled.Determinant().Inverse()));
    });
  }

  Lanes<PlainKey> DecompressVartime(const Lanes<CompressedKey>& keys) const {
    const auto basis = NamedBasis<kEll, B>(
        {a_, u_}, FillLanes<B>(keys, &CompressedKey::hints));
    const Lanes<TripleWords> points = StoreTriples(
        RecombineVartime<kEll>(AffineCurve<Fp2<B>>(a_), basis,
                               LoadScalars<B, kEll>(keys), context_.workspace),
        keys.size());
    return CollectLanes(keys.size(), [&](int lane) {
      return PlainKey{curves_[lane], points[lane]};
    });
  }

 private:
  using S = Scalar<typename B::Prime, kEll>;
  using Matrix = ScalarMatrix<S>;

  template <size_t N>
  std::array<Logs<B, kEll>, N> Logarithms(
      const std::array<Unitary<B>, N>& values) const {
    return LogarithmsVartime<kEll>(values, context_.logs_on_the_fly,
                                   context_.workspace);
  }

  static Matrix MatrixOf(std::span<const Logs<B, kEll>> logs, size_t lane) {
    return {logs[0][lane], logs[1][lane], logs[2][lane], logs[3][lane]};
  }

  static const S& FirstUnit(const Matrix& m) {
    return m.a0.IsUnit() ? m.a0 : m.b0;
  }
  static Matrix WithFirstUnitOne(const Matrix& m) {
    return m * FirstUnit(m).Inverse();
  }
  // Of a matrix and its negative, this returns the one whose first unit is 1
  // mod 4.
  static Matrix WithCanonicalSign(const Matrix& m) {
    return FirstUnit(m).words()[0] % 4 == 1 ? m : m * (S() - S::One());
  }

  template <class MatrixOfLane>
  Compressed KeysOf(const Pairings<B>& pairings, MatrixOfLane matrix) const {
    return CollectLanes(curves_.size(), [&](int lane) {
      const Matrix m = matrix(lane);
      Judged<CompressedKey> judged = {
          {curves_[lane],
           {m.a0.words(), m.b0.words(), m.a1.words(), m.b1.words()},
           pairings.hints[lane]}};
      if (!pairings.found[lane]) judged.fault = Reason::kBadBasisHint;
      return judged;
    });
  }

  const Context& context_;
  const Lanes<Fp2Words>& curves_;
  Fp2<B> a_;
  Fp2<B> u_;
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_LANES_KEY_COMPRESSOR_H_
