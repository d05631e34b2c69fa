#include "core/sidh/isogeny_scheme.h"

#include <algorithm>
#include <array>
#include <optional>

#include "core/base/words.h"
#include "core/sidh/key_codec.h"
#include "core/sidh/secret_scalar.h"

namespace isokex::sidh {
namespace {

Fp2Words JInvariantOf(const Arithmetic& arithmetic, const Fp2Words& a) {
  return arithmetic.JInvariant(Lanes<Fp2Words>(1, a))[0];
}

// The A of a key's curve, however invalid the key is otherwise.
template <class Key>
absl::StatusOr<Fp2Words> FindCurve(const Arithmetic& arithmetic,
                                   const Context& context,
                                   const std::optional<Key>& key) {
  if (!key) {
    return Refusal(Reason::kNonCanonical,
                   "public_key is not canonical, so it names no curve");
  }
  const auto judged = arithmetic.Check(
      context, Checks::kCheap, Lanes<Key>(1, *key), Lanes<Challenge>(1))[0];
  if (judged.fault == Reason::kDegenerateCurve)
    return Refusal(*judged.fault, "public_key describes no elliptic curve");
  return judged.key.a;
}

}  // namespace

const Arithmetic& IsogenyScheme::ArithmeticFor(
    const Resources& resources) const {
  const Selection selection = select_(resources.backend, set_);
  return resources.in_lanes ? *selection.wide : *selection.single;
}

Bytes IsogenyScheme::Prime() const {
  Bytes prime(set_.FpBytes());
  WordsToBytes(PrimeValue(set_.Exponent(2), set_.Exponent(3)), prime);
  return prime;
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

std::vector<WalkStep> IsogenyScheme::TraceScalar(const Resources& resources,
                                                 int ell,
                                                 ByteView scalar) const {
  const Arithmetic& arithmetic = ArithmeticFor(resources);
  const WipedArray<TracedStep> steps =
      arithmetic.Trace({set_, ell, resources.workspace}, ReadSecret(scalar));
  std::vector<WalkStep> walk;
  walk.reserve(steps.size());
  for (const TracedStep& step : steps) {
    walk.push_back({step.degree, WriteFp2(set_, step.a),
                    WriteFp2(set_, JInvariantOf(arithmetic, step.a))});
  }
  return walk;
}

absl::StatusOr<CurveInfo> IsogenyScheme::CurveOfKey(const Resources& resources,
                                                    int ell,
                                                    ByteView key) const {
  const Arithmetic& arithmetic = ArithmeticFor(resources);
  const Context context = {set_, ell, resources.workspace};
  const absl::StatusOr<Fp2Words> a =
      key.size() == PlainKeyBytes(set_)
          ? FindCurve(arithmetic, context, ReadPlainKey(set_, key))
          : FindCurve(arithmetic, context, ReadCompressedKey(set_, ell, key));
  if (!a.ok()) return a.status();
  const SecretBytes curve = WriteFp2(set_, *a);
  const SecretBytes j = WriteFp2(set_, JInvariantOf(arithmetic, *a));
  return CurveInfo{{curve.begin(), curve.end()}, {j.begin(), j.end()}};
}

}  // namespace isokex::sidh
