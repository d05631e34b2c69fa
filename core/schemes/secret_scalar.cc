#include "core/schemes/secret_scalar.h"

#include <cstddef>
#include <cstdint>
#include <functional>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "core/base/bytes.h"
#include "core/base/random.h"
#include "core/base/reason.h"
#include "core/base/secret.h"
#include "core/base/status_macros.h"
#include "core/base/words.h"
#include "core/schemes/parameter_set.h"

namespace isokex {
namespace {

// With room for the extra byte.
using Wide = Words<7>;

uint64_t InRangeBit(const ParameterSet& set, int ell, const Wide& k) {
  if (!set.Is2016()) return IsZeroBit(ShiftRight(k, set.SecretBits(ell)));
  return LessBit(k, Resize<7>(set.Order(ell))) & DividesBit(ell, k) &
         (1 ^ IsZeroBit(k));
}

}  // namespace

absl::Status CheckSecretScalar(const ParameterSet& set, int ell,
                               ByteView bytes) {
  // The caller is told in any case whether the key is usable.
  if (Declassify(InRangeBit(set, ell, ReadSecret<7>(bytes))))
    return absl::OkStatus();
  return Refusal(
      Reason::kBadPrivateKey,
      absl::StrCat(
          "private_key is out of range: its little-endian integer must be ",
          set.Is2016() ? absl::StrCat("a non-zero multiple of ", ell, " below ",
                                      ell, "^", set.Exponent(ell))
                       : absl::StrCat("below 2^", set.SecretBits(ell))));
}

absl::Status DrawUntil(
    RandomSource& random, int bits, MutableByteView out,
    const std::function<uint64_t(MutableByteView)>& repair_and_judge) {
  // Over a quarter of all draws pass, so only a broken source uses these up.
  constexpr int kTries = 512;
  for (int i = 0; i < kTries; ++i) {
    ISOKEX_TRY(random.Fill(out));
    MarkSecret(out);
    for (size_t byte = bits / 8; byte < out.size(); ++byte) {
      out[byte] &=
          byte == static_cast<size_t>(bits / 8) ? (1 << bits % 8) - 1 : 0;
    }
    // A rejected draw is thrown away, and says nothing of the next.
    if (Declassify(repair_and_judge(out))) return absl::OkStatus();
  }
  return absl::InternalError("the random source yields no usable key");
}

absl::Status DrawSecretScalar(const ParameterSet& set, int ell,
                              RandomSource& random, MutableByteView out) {
  // Microsoft's library handles only multiples of ell in the compressed sets.
  const bool multiple = set.family != Family::kPlain;
  return DrawUntil(
      random, set.SecretBits(ell), out, [&](MutableByteView bytes) {
        if (multiple && ell == 2) bytes[0] &= 0xfe;
        const Wide k = WordsFromBytes<7>(bytes);
        return InRangeBit(set, ell, k) & (multiple ? DividesBit(ell, k) : 1);
      });
}

}  // namespace isokex
