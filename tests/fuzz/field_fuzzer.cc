// Each back end that this CPU has, and the emulated ones, against the portable.

#include <algorithm>
#include <array>
#include <iostream>

#include "core/backends/fields.h"
#include "core/field/avx512/vector_backend.h"
#include "core/field/environment.h"
#include "core/field/fp.h"
#include "core/field/fp2.h"
#include "core/field/inverse.h"
#include "core/sidh/primes/p434.h"
#include "core/sidh/primes/p503.h"
#include "core/sidh/primes/p610.h"
#include "core/sidh/primes/p751.h"
#include "core/suite.h"
#include "tests/core/support/emulated_instructions.h"
#include "tests/fuzz/fuzzing.h"

namespace isokex::sidh {
namespace {

using Operands = std::array<FpWords, 4>;

// The operands go into the limbs as they are, where their edges matter. Back
// ends differ in their radix, so each result is scaled back by its degree.
template <class B>
std::array<Fp2Words, 6> Results(const Operands& operands) {
  using P = typename B::Prime;
  const EnvironmentOf<B> environment;
  const auto raw = [](const FpWords& words) {
    return Fp<B, 8>::Broadcast(B::FromInteger(Resize<P::kWords>(words)));
  };
  const Fp2<B, 8> a = {raw(operands[0]), raw(operands[1])},
                  b = {raw(operands[2]), raw(operands[3])};
  const Fp<B> radix = Constant<B>(PowerOfTwoMod<P::kValue>(B::kRadixBits));
  const Fp<B> squared = Square(radix);
  const auto last = [](const auto& value) {
    return ToWords(value).back().template Resized<kFpWords>();
  };
  return {last(radix * (a + b)),
          last(radix * (a - b)),
          last(squared * ((a - b) * b)),
          last(squared * Square(a)),
          last(squared * Fp2<B>{Square(a.re), a.im * b.re}),
          last(Invert(radix * a))};
}

template <class P>
void Compare(FuzzedDataProvider& input) {
  Operands operands{};
  const FpWords limit = MulWords(Resize<12>(P::kValue), 8);
  for (FpWords& operand : operands) {
    input.ConsumeData(operand.data(), 8 * P::kWords);
    operand = ReduceOnce(LowBits(operand, P::kBits + 3), limit);
  }
  const auto expected = Results<Portable<P>>(operands);
  const auto check = [&](const std::array<Fp2Words, 6>& results) {
    for (size_t i = 0; i < results.size(); ++i)
      Require(results[i].re == expected[i].re &&
              results[i].im == expected[i].im);
  };
  if (CpuCanRun(Backend::kAdx)) check(Results<Adx<P>>(operands));
  if (CpuCanRun(Backend::kAvx2)) check(Results<Avx2<P>>(operands));
  if (CpuCanRun(Backend::kAvx512F)) check(Results<Avx512F<P>>(operands));
  if (CpuCanRun(Backend::kAvx512Ifma)) {
    check(Results<Avx512Ifma<P>>(operands));
    check(Results<Packed<P>>(operands));
  }
  if constexpr (P::kE2 == P434::kE2 || P::kE2 == P610::kE2) {
    check(Results<EmulatedIfma<P>>(operands));
    check(Results<EmulatedPacked<P>>(operands));
  }
}

void Fuzz(FuzzedDataProvider input) {
  input.PickValueInArray(
      {Compare<P434>, Compare<P503>, Compare<P610>, Compare<P751>})(input);
}

}  // namespace
}  // namespace isokex::sidh

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  for (size_t i = 1; i < isokex::kBackendNames.size(); ++i) {
    if (!isokex::CpuCanRun(static_cast<isokex::Backend>(i)))
      std::cerr << "skipped: this CPU lacks " << isokex::kBackendNames[i]
                << "\n";
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  isokex::sidh::Fuzz({data, size});
  return 0;
}
