#include "core/ctidh/private_key.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "absl/status/status_macros.h"
#include "core/base/reason.h"
#include "core/base/secret.h"
#include "core/ctidh/schedule.h"

namespace isokex::ctidh {
namespace {

uint64_t Magnitude(uint8_t exponent) {
  const uint64_t negative = WordMask(exponent >> 7);
  return ((exponent ^ negative) - negative) & 0xff;
}

// Little-endian.
absl::StatusOr<WipedVector<uint64_t>> DrawWords(RandomSource& random,
                                                size_t count) {
  SecretBytes bytes(4 * count);
  ABSL_RETURN_IF_ERROR(random.Fill(bytes));
  MarkSecret(bytes);
  WipedVector<uint64_t> words(count);
  for (size_t i = 0; i < count; ++i)
    words[i] = WordsFromBytes<1>(ByteView(bytes).subspan(4 * i, 4))[0];
  return words;
}

// Stars and bars: a bar for each degree and a star for each step are put in a
// random order, and each magnitude counts the stars just before its bar.
// Returns 0 if the draw must be repeated.
uint64_t CountStars(WipedVector<uint64_t> ranks, MutableByteView magnitudes) {
  const size_t bars = magnitudes.size();
  // Each is a signed number of 31 bits. In a tie, a star comes first.
  for (size_t i = 0; i < ranks.size(); ++i)
    ranks[i] = ((ranks[i] ^ 0x80000000) & ~uint64_t{1}) | (i < bars ? 1 : 0);
  std::ranges::fill(magnitudes, 0);
  uint64_t tied = 0;
  for (size_t i = 0; i < ranks.size(); ++i) {
    uint64_t place = 0, bars_before = 0, ties_with_earlier = 0;
    for (size_t j = 0; j < ranks.size(); ++j) {
      const uint64_t is_earlier =
          IsBelowBit(ranks[j], ranks[i] + (j < i ? 1 : 0));
      place += is_earlier;
      if (j < bars) bars_before += is_earlier;
      ties_with_earlier |= is_earlier & IsZeroBit((ranks[i] ^ ranks[j]) >> 1);
    }
    // highctidh looks for ties only in this many places.
    tied |= ties_with_earlier & IsBelowBit(place, bars);
    for (size_t bar = 0; i >= bars && bar < bars; ++bar)
      magnitudes[bar] += IsZeroBit(bars_before ^ bar);
  }
  return tied ^ 1;
}

// Returns 0 if the draw must be repeated. A zero has two spellings, so "-0" is
// refused, but for the zeros that every key of the batch has.
uint64_t ApplySigns(uint64_t signs, size_t sure_zeros,
                    MutableByteView exponents) {
  uint64_t zeros = 0, refused = 0;
  for (size_t i = 0; i < exponents.size(); ++i) {
    const uint64_t negative = signs >> i & 1, is_zero = IsZeroBit(exponents[i]);
    zeros += is_zero;
    refused |= is_zero & negative & IsBelowBit(sure_zeros, zeros);
    exponents[i] = (exponents[i] ^ WordMask(negative)) + negative;
  }
  return refused ^ 1;
}

absl::Status DrawBatch(const Batch& batch, RandomSource& random,
                       MutableByteView exponents) {
  const auto bound = static_cast<size_t>(batch.bound);
  // Over a tenth of all draws pass, so only a broken source uses these up.
  constexpr int kTries = 1024;
  // A draw that is refused says nothing of the one that is kept.
  for (int i = 0; i < kTries; ++i) {
    ABSL_ASSIGN_OR_RETURN(auto ranks, DrawWords(random, batch.size + bound));
    if (Declassify(CountStars(std::move(ranks), exponents)) == 0) continue;
    ABSL_ASSIGN_OR_RETURN(const auto signs, DrawWords(random, 1));
    const size_t sure_zeros = batch.size - std::min(batch.size, bound);
    if (Declassify(ApplySigns(signs[0], sure_zeros, exponents)) == 1)
      return absl::OkStatus();
  }
  return absl::InternalError("the random source yields no usable key");
}

}  // namespace

absl::Status CheckExponents(const ParameterSet& set, ByteView key) {
  uint64_t total = 0, exceeds = 0;
  for (const Batch& batch : set.batches) {
    uint64_t steps = 0;
    for (const uint8_t exponent : key.first(batch.size))
      steps += Magnitude(exponent);
    key = key.subspan(batch.size);
    exceeds |= IsBelowBit(batch.bound, steps);
    total += steps;
  }
  // The caller is told in any case whether the key is usable.
  if (Declassify(exceeds) == 1) {
    return Refusal(Reason::kBadPrivateKey,
                   "private_key has exponents beyond its suite's bounds; it "
                   "may be damaged, or of another CTIDH suite");
  }
  if (Declassify(IsZeroBit(total)) == 1) {
    return Refusal(Reason::kBadPrivateKey,
                   "private_key is all zero, so its secrets would be the "
                   "peers' public keys");
  }
  return absl::OkStatus();
}

Exponents ReadExponents(ByteView key) {
  Exponents exponents{};
  std::memcpy(exponents.data(), key.data(), key.size());
  return exponents;
}

absl::StatusOr<SecretBytes> DrawPrivateKey(const ParameterSet& set,
                                           RandomSource& random) {
  SecretBytes key(set.degrees.size());
  MutableByteView rest = key;
  for (const Batch& batch : set.batches) {
    ABSL_RETURN_IF_ERROR(DrawBatch(batch, random, rest.first(batch.size)));
    rest = rest.subspan(batch.size);
  }
  // A caller's stream can lead to the key that is all zero.
  ABSL_RETURN_IF_ERROR(CheckExponents(set, key));
  return key;
}

}  // namespace isokex::ctidh
