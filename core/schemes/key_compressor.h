// Between plain and compressed keys, in every lane of a back end.

#ifndef ISOKEX_CORE_SCHEMES_KEY_COMPRESSOR_H_
#define ISOKEX_CORE_SCHEMES_KEY_COMPRESSOR_H_

#include <array>
#include <cstddef>

#include "core/base/reason.h"
#include "core/compression/decompose.h"
#include "core/compression/recombine.h"
#include "core/field/spare_lanes.h"
#include "core/isogeny/dual.h"
#include "core/scalar/scalar.h"
#include "core/schemes/arithmetic.h"
#include "core/schemes/lane_io.h"
#include "core/schemes/tables.h"

namespace isokex {

// For keys whose points have order kEll^e. Variable-time in the public key
// only.
template <class B, int kEll, class Wide = B>
class KeyCompressor {
 public:
  KeyCompressor(const Context& context, Lanes lanes)
      : context_(context),
        lanes_(lanes),
        a_(ReadCurves<B>(lanes)),
        u_(ElligatorU<B>(context.set)) {}

  void CompressVartime() const {
    const Triple<B> key = ReadTriples<B>(lanes_);
    const Pairings<B> pairings =
        context_.set.AboveOrigin(kEll)
            ? PairKeyAboveOriginVartime(a_, key, context_.workspace)
            : PairAnyKeyVartime<kEll, B>({a_, u_}, key, context_.workspace);
    const auto logs = Logarithms(pairings.values);
    Write(pairings,
          [&](size_t lane) { return WithFirstUnitOne(MatrixOf(logs, lane)); });
  }

  void CompressOwnVartime(const DualWalk<B, OtherEll(kEll)>& dual,
                          Scale scale) const {
    const auto& tables = TablesOf<PairingTables<B, kEll>>(context_.set);
    const Pairings<B> pairings =
        PairOwnKeyVartime<kEll, B>({a_, u_}, Constant2<B>(context_.set.start_a),
                                   StartingFunctions(), dual);
    if (scale == Scale::kFirstUnitIsOne) {
      const auto logs = Logarithms(pairings.values);
      Write(pairings, [&](size_t lane) {
        return WithFirstUnitOne(tables.change() * MatrixOf(logs, lane));
      });
      return;
    }
    // The logarithms are the scalars times that of g, the pairing of U and V.
    // The key's own points pair to g^determinant, and also to the pairing on
    // the starting curve raised to the degree, which the basis's cofactor
    // cancels.
    const auto& [a0, b0, a1, b1] = pairings.values;
    const auto logs =
        Logarithms(std::array{a0, b0, a1, b1, tables.subfield_pairing()});
    Write(pairings, [&](size_t lane) {
      const Matrix scaled = MatrixOf(logs, lane);
      return WithUsualSign(tables.change() * scaled *
                           (logs[4][lane] * scaled.Determinant().Inverse()));
    });
  }

  void DecompressVartime() const {
    const auto basis = NamedBasis<kEll, B>({a_, u_}, ReadHints<B>(lanes_));
    WriteTriples(RecombineVartime<kEll>(AffineCurve<Fp2<B>>(a_), basis,
                                        ReadScalars<B, kEll>(lanes_),
                                        context_.workspace),
                 lanes_);
  }

 private:
  using S = Scalar<typename B::Prime, kEll>;
  using Matrix = ScalarMatrix<S>;

  decltype(auto) StartingFunctions() const {
    if constexpr (kHasSpareLanes<B, Wide>) {
      return (TablesOf<PairingTablesInLanes<B, Wide, kEll>>(context_.set)
                  .functions);
    } else {
      return TablesOf<PairingTables<B, kEll>>(context_.set).functions();
    }
  }

  template <size_t N>
  std::array<Logs<B, kEll>, N> Logarithms(
      const std::array<Unitary<B>, N>& values) const {
    return LogarithmsVartime<kEll, Wide>(values, context_.logs_on_the_fly,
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
  static Matrix WithUsualSign(const Matrix& m) {
    return FirstUnit(m).words()[0] % 4 == 1 ? m : m * (S() - S::One());
  }

  template <class MatrixOfLane>
  void Write(const Pairings<B>& pairings, MatrixOfLane matrix) const {
    Blame(~pairings.found, Reason::kBadBasisHint, lanes_);
    for (size_t i = 0; i < lanes_.size(); ++i) {
      const Matrix m = matrix(i);
      PublicKey& key = lanes_[i]->key;
      key.compressed = true;
      key.hints = pairings.hints[i];
      key.scalars = {m.a0.words(), m.b0.words(), m.a1.words(), m.b1.words()};
    }
  }

  const Context& context_;
  Lanes lanes_;
  Fp2<B> a_;
  Fp2<B> u_;
};

}  // namespace isokex

#endif  // ISOKEX_CORE_SCHEMES_KEY_COMPRESSOR_H_
