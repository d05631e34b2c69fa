// Arithmetic, implemented on a back end. One translation unit instantiates it
// for each prime and back end.

#ifndef ISOKEX_CORE_SCHEMES_ARITHMETIC_ON_H_
#define ISOKEX_CORE_SCHEMES_ARITHMETIC_ON_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/base/reason.h"
#include "core/curve/ladder.h"
#include "core/curve/montgomery.h"
#include "core/field/spare_lanes.h"
#include "core/schemes/arithmetic.h"
#include "core/schemes/key_compressor.h"
#include "core/schemes/lane_io.h"
#include "core/schemes/party.h"
#include "core/schemes/validation.h"

namespace isokex {

// A single operation on B spreads its pending points, its pairings and their
// logarithms over the lanes of Wide.
template <class B, class Wide = B>
class ArithmeticOn final : public Arithmetic {
 public:
  size_t lanes() const override { return B::kLanes; }
  size_t stack_bytes() const override {
    return 48 * 1024 + 200 * sizeof(Fp2<B>) +
           (kHasSpareLanes<B, Wide> ? 80 * sizeof(Fp2<Wide>) : 0);
  }

  void Generate(const Context& context, Lanes lanes) const override {
    AsParty(context, lanes, [](const auto& party) { party.Generate(); });
  }
  void GenerateCompressed(const Context& context, Scale scale,
                          Lanes lanes) const override {
    AsParty(context, lanes,
            [&](const auto& party) { party.GenerateCompressed(scale); });
  }
  void Agree(const Context& context, Lanes lanes) const override {
    AsParty(context, lanes, [](const auto& party) { party.Agree(); });
  }
  void Trace(const Context& context, const ScalarWords& secret,
             std::span<TracedStep> steps) const override {
    Lane lane = {.secret = secret};
    Lane* const lanes[] = {&lane};
    AsParty(context, lanes, [&](const auto& party) { party.Trace(steps); });
  }

  void Check(const Context& context, Checks checks,
             Lanes lanes) const override {
    const auto check = [&](const auto& validator) {
      lanes[0]->key.compressed ? validator.CheckCompressedVartime()
                               : validator.CheckPlainVartime();
    };
    context.ell == 2 ? check(Validator<B, 3>(context, checks, lanes))
                     : check(Validator<B, 2>(context, checks, lanes));
  }
  // Too little of these two would run in spare lanes to pay for the lower
  // clock.
  void Compress(const Context& context, Lanes lanes) const override {
    context.ell == 2 ? KeyCompressor<B, 3>(context, lanes).CompressVartime()
                     : KeyCompressor<B, 2>(context, lanes).CompressVartime();
  }
  void Decompress(const Context& context, Lanes lanes) const override {
    context.ell == 2 ? KeyCompressor<B, 3>(context, lanes).DecompressVartime()
                     : KeyCompressor<B, 2>(context, lanes).DecompressVartime();
  }

  void JInvariant(Lanes lanes) const override {
    WriteValues(JFraction(Projective(AffineCurve<Fp2<B>>(ReadCurves<B>(lanes))))
                    .Affine(),
                lanes);
  }

  void MultiplyOverFp(uint64_t a, int bits, Lanes lanes) const override {
    const AffineCurve<Fp<B>> curve(Constant<B>({a}));
    const Fp<B> x = FromWords<B>(
        ReadLanes<B>(lanes, [](const Lane& lane) { return lane.value.re; }));
    Blame(IsZero(TimesPower<2>(curve, XPoint<Fp<B>>::FromAffine(x), 2).z),
          Reason::kWrongPointOrder, lanes);
    if (bits == 0) return;
    const auto k =
        ReadLanes<B>(lanes, [](const Lane& lane) { return lane.long_secret; });
    WriteValues<B>(
        {MontgomeryLadder(curve, x, k, bits).Affine(), Fp<B>::Zero()}, lanes);
  }

 private:
  template <class Action>
  static void AsParty(const Context& context, Lanes lanes, Action action) {
    context.ell == 2 ? action(Party<B, 2, Wide>(context, lanes))
                     : action(Party<B, 3, Wide>(context, lanes));
  }
};

}  // namespace isokex

#endif  // ISOKEX_CORE_SCHEMES_ARITHMETIC_ON_H_
