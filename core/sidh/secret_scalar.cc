#include "core/sidh/secret_scalar.h"

#include <cstddef>
#include <cstdint>
#include <functional>

#include "absl/status/status.h"
#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "core/base/bytes.h"
#include "core/base/random.h"
#include "core/base/reason.h"
#include "core/base/secret.h"
#include "core/base/words.h"
#include "core/sidh/parameter_set.h"

namespace isokex::sidh {
namespace {

// With room for the byte of padding that a key may have.
using Padded = Words<kScalarWords + 1>;

uint64_t IsMultipleBit(int factor, const Padded& k) {
  return factor == 1 ? 1 : DividesBit(factor, k);
}

uint64_t InRangeBit(const SecretRange& range, const Padded& k) {
  return LessBit(k, Resize<kScalarWords + 1>(range.limit)) &
         IsMultipleBit(range.required_factor, k) &
         (range.required_factor == 1 ? 1 : 1 ^ IsZeroBit(k));
}

}  // namespace

absl::Status CheckSecretScalar(const ParameterSet& set, int ell,
                               ByteView bytes) {
  const SecretRange& range = set.Secrets(ell);
  // The caller is told in any case whether the key is usable.
  if (Declassify(InRangeBit(range, ReadSecret<kScalarWords + 1>(bytes))))
    return absl::OkStatus();
  return Refusal(
      Reason::kBadPrivateKey,
      absl::StrCat(
          "private_key is out of range: its little-endian integer must be ",
          range.required_factor != 1
              ? absl::StrCat("a non-zero multiple of ", ell, " below ", ell,
                             "^", set.Exponent(ell))
              : absl::StrCat("below 2^", range.bits)));
}

absl::Status DrawUntil(RandomSource& random, int bits, MutableByteView out,
                       const std::function<uint64_t(MutableByteView)>& accept) {
  // Over a quarter of all draws pass, so only a broken source uses these up.
  constexpr int kTries = 512;
  for (int i = 0; i < kTries; ++i) {
    ABSL_RETURN_IF_ERROR(random.Fill(out));
    MarkSecret(out);
    for (size_t byte = bits / 8; byte < out.size(); ++byte) {
      out[byte] &=
          byte == static_cast<size_t>(bits / 8) ? (1 << bits % 8) - 1 : 0;
    }
    // A rejected draw is thrown away, and says nothing of the next.
    if (Declassify(accept(out))) return absl::OkStatus();
  }
  return absl::InternalError("the random source yields no usable key");
}

absl::Status DrawSecretScalar(const SecretRange& range, RandomSource& random,
                              MutableByteView out) {
  return DrawUntil(random, range.bits, out, [&](MutableByteView bytes) {
    // NIST's known-answer files clear this bit instead of drawing again.
    if (range.drawn_factor == 2) bytes[0] &= 0xfe;
    const Padded k = WordsFromBytes<kScalarWords + 1>(bytes);
    return InRangeBit(range, k) & IsMultipleBit(range.drawn_factor, k);
  });
}

}  // namespace isokex::sidh
