#include "core/sidh/isogeny_scheme.h"

#include <algorithm>
#include <array>

#include "core/base/words.h"

namespace isokex::sidh {

const Arithmetic& IsogenyScheme::ArithmeticFor(
    const Resources& resources) const {
  const Selection selection = select_(resources.backend, set_);
  return resources.in_lanes ? *selection.wide : *selection.single;
}

LanePlan IsogenyScheme::PlanLanes(Backend backend) const {
  const Selection selection = select_(backend, set_);
  if (selection.wide == nullptr) return {};
  return {selection.wide->lanes(), selection.break_even};
}

size_t IsogenyScheme::StackBytes(const Resources& resources) const {
  return ArithmeticFor(resources).stack_bytes();
}

SidhSteps IsogenyScheme::StepsOf(const Pass& pass) const {
  return {pass, set_, ArithmeticFor(pass.resources())};
}

// Alice's walk from the starting curve, taken as if that were a peer's key, so
// that it builds no table.
KnownAnswer IsogenyScheme::known_answer() const {
  return {
      set_.prime_name, [this](const Resources& resources) {
        const Arithmetic& arithmetic = ArithmeticFor(resources);
        const Lanes<ScalarWords> secrets(
            arithmetic.lanes(), MulWords(PowerOf<kScalarWords>(3, 100), 2));
        const Lanes<PlainKey> start(
            arithmetic.lanes(), {{{set_.edition.start_a}, {}}, set_.Basis(2)});
        return std::ranges::all_of(
            arithmetic.Agree({set_, 2, resources.workspace}, secrets, start),
            [&](const Fp2Words& j) {
              return std::array{j.re[0], j.im[0]} == set_.known_j;
            });
      }};
}

Steps IsogenyScheme::MicrosFor(Encodings encodings) const {
  // A plain shared secret takes about 1.3 ms on p434, and grows with the cube
  // of the size.
  const auto bits = static_cast<uint64_t>(set_.FpBits());
  const auto micros = [&](uint64_t hundredths_of_a_secret) {
    return static_cast<uint32_t>(13 * hundredths_of_a_secret * bits * bits *
                                 bits / (uint64_t{434} * 434 * 434));
  };
  return {.generate = micros(encodings.writes_compressed
                                 ? set_.edition.compressed_key_cost
                                 : 115),
          .validate = micros(40),
          .agree = micros(encodings.reads_compressed ? 115 : 100),
          .compress = micros(160),
          .decompress = micros(encodings.reads_compressed ? 100 : 0)};
}

}  // namespace isokex::sidh
