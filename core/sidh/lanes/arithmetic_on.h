// This file implements Arithmetic on a back end. One translation unit
// instantiates it for each prime and back end.

#ifndef ISOKEX_CORE_SIDH_LANES_ARITHMETIC_ON_H_
#define ISOKEX_CORE_SIDH_LANES_ARITHMETIC_ON_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/base/reason_enum.h"
#include "core/curve/ladder.h"
#include "core/field/backend.h"
#include "core/field/environment.h"
#include "core/sidh/arithmetic.h"
#include "core/sidh/instances.h"
#include "core/sidh/isogeny/points.h"
#include "core/sidh/lanes/key_compressor.h"
#include "core/sidh/lanes/lane_io.h"
#include "core/sidh/lanes/parts.h"
#include "core/sidh/lanes/party.h"
#include "core/sidh/lanes/validation.h"

namespace isokex::sidh {

// Parts is one of the lists in parts.h. Every method holds the back end's
// environment, itself or through one of the three helpers at the end.
template <class Parts, FieldBackend B>
class ArithmeticOn final : public Arithmetic {
 public:
  size_t lanes() const override { return B::kLanes; }
  size_t stack_bytes() const override {
    // A walk in spare lanes holds some elements of eight times the size.
    return 48 * 1024 + (HasSpareLanes<B> ? 600 : 200) * sizeof(Fp2<B>);
  }

  Lanes<TripleWords> Generate(
      const Context& context,
      const Lanes<ScalarWords>& secrets) const override {
    return AsParty(context, secrets,
                   [](const auto& party) { return party.Generate(); });
  }
  Lanes<OwnCompressedKey> GenerateCompressed(
      const Context& context, Scale scale,
      const Lanes<ScalarWords>& secrets) const override {
    return AsParty(context, secrets, [&](const auto& party) {
      return Parts::OwnKeyCompression::Run(party, scale);
    });
  }
  Lanes<Fp2Words> Agree(const Context& context,
                        const Lanes<ScalarWords>& secrets,
                        const Lanes<PlainKey>& keys) const override {
    return AsParty(context, secrets,
                   [&](const auto& party) { return party.Agree(keys); });
  }
  Lanes<Fp2Words> Agree(const Context& context,
                        const Lanes<ScalarWords>& secrets,
                        const Lanes<CompressedKey>& keys) const override {
    return AsParty(context, secrets,
                   [&](const auto& party) { return party.Agree(keys); });
  }
  Lanes<KeyAndSharedJ> GenerateAndAgree(
      const Context& context, const Lanes<ScalarWords>& secrets,
      const Lanes<PlainKey>& keys) const override {
    const EnvironmentOf<B> environment;
    return Party<Parts, B, 2>(context, secrets).GenerateAndAgree(keys);
  }
  WipedArray<TracedStep> Trace(const Context& context,
                               const ScalarWords& secret,
                               const PlainKey* peer) const override {
    return AsParty(context, Lanes<ScalarWords>(1, secret),
                   [&](const auto& party) { return party.Trace(peer); });
  }

  Lanes<Judged<PlainKey>> Check(
      const Context& context, Checks checks, const Lanes<TripleWords>& keys,
      const Lanes<Challenge>& challenges) const override {
    return Judge(context, checks, keys, challenges);
  }
  Lanes<Judged<CompressedKey>> Check(
      const Context& context, Checks checks, const Lanes<CompressedKey>& keys,
      const Lanes<Challenge>& challenges) const override {
    return Judge(context, checks, keys, challenges);
  }

  Lanes<Judged<ClearedKey>> CheckAndClear(
      const Context& context, const Lanes<CompressedKey>& keys,
      const Lanes<Challenge>& challenges) const override {
    const EnvironmentOf<B> environment;
    return Validator<Parts, B, 2>(context, Checks::kOfCiphertext, challenges)
        .JudgeAndClearVartime(keys);
  }
  Lanes<Fp2Words> Agree(const Context& context,
                        const Lanes<ScalarWords>& secrets,
                        const Lanes<ClearedKey>& keys) const override {
    const EnvironmentOf<B> environment;
    return Party<Parts, B, 2>(context, secrets).Agree(keys);
  }
  Lanes<uint64_t> Match(const Context& context,
                        const Lanes<ScalarWords>& secrets,
                        const Lanes<ClearedKey>& keys) const override {
    const EnvironmentOf<B> environment;
    return Party<Parts, B, 3>(context, secrets).Match(keys);
  }

  Lanes<Judged<CompressedKey>> Compress(
      const Context& context, const Lanes<PlainKey>& keys) const override {
    return WithCompressor(context, keys, [&](const auto& compressor) {
      return compressor.CompressVartime(LoadTriples<B>(keys, &PlainKey::x));
    });
  }
  Lanes<PlainKey> Decompress(const Context& context,
                             const Lanes<CompressedKey>& keys) const override {
    return WithCompressor(context, keys, [&](const auto& compressor) {
      return compressor.DecompressVartime(keys);
    });
  }

  Lanes<Fp2Words> JInvariant(const Lanes<Fp2Words>& curves) const override {
    const EnvironmentOf<B> environment;
    const AffineCurve<Fp2<B>> curve(LoadFp2<B>(curves));
    return StoreFp2(JFraction(Projective(curve)).Affine(), curves.size());
  }

  Lanes<Judged<FpWords>> CheckOverFp(
      uint64_t a, const Lanes<FpWords>& points) const override {
    const EnvironmentOf<B> environment;
    const AffineCurve<Fp<B>> curve(Constant<B>({a}));
    const Mask<B> small = IsZero(
        TimesPower<2>(curve, XPoint<Fp<B>>::FromAffine(LoadFp(points)), 2).z);
    return CollectLanes(points.size(), [&](int lane) {
      return Judged<FpWords>{
          points[lane],
          small[lane] ? std::optional(Reason::kWrongPointOrder) : std::nullopt};
    });
  }
  Lanes<FpWords> MultiplyOverFp(uint64_t a, const Lanes<FpWords>& multipliers,
                                const Lanes<FpWords>& points) const override {
    const EnvironmentOf<B> environment;
    const AffineCurve<Fp<B>> curve(Constant<B>({a}));
    const auto x =
        ToWords(MontgomeryLadder(curve, LoadFp(points),
                                 FillLanes<B>(multipliers), B::Prime::kBits)
                    .Affine());
    return CollectLanes(points.size(),
                        [&](int lane) { return Resize<kFpWords>(x[lane]); });
  }

 private:
  static Fp<B> LoadFp(const Lanes<FpWords>& values) {
    return FromWords<B>(
        FillLanes<B>(values, Resize<B::Prime::kWords, kFpWords>));
  }

  // These three turn the context's ell into a template argument. A key's points
  // have the order that belongs to the other party.

  template <class Action>
  static auto AsParty(const Context& context, const Lanes<ScalarWords>& secrets,
                      Action action) {
    const EnvironmentOf<B> environment;
    return context.ell == 2 ? action(Party<Parts, B, 2>(context, secrets))
                            : action(Party<Parts, B, 3>(context, secrets));
  }

  template <class Key>
  static auto Judge(const Context& context, Checks checks,
                    const Lanes<Key>& keys,
                    const Lanes<Challenge>& challenges) {
    const EnvironmentOf<B> environment;
    return context.ell == 2
               ? Validator<Parts, B, 3>(context, checks, challenges)
                     .JudgeVartime(keys)
               : Validator<Parts, B, 2>(context, checks, challenges)
                     .JudgeVartime(keys);
  }

  template <class Key, class Action>
  static auto WithCompressor(const Context& context, const Lanes<Key>& keys,
                             Action action) {
    const EnvironmentOf<B> environment;
    const auto curves =
        CollectLanes(keys.size(), [&](int lane) { return keys[lane].a; });
    return context.ell == 2
               ? action(KeyCompressor<Parts, B, 3>(context, curves))
               : action(KeyCompressor<Parts, B, 2>(context, curves));
  }
};

template <class Parts, class B>
const Arithmetic& ArithmeticOf() {
  static const auto* const arithmetic = new ArithmeticOn<Parts, B>;
  return *arithmetic;
}

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_LANES_ARITHMETIC_ON_H_
