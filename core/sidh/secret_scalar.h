// This file reads, checks and draws the integer k of an SIDH private key, whose
// kernel is P + [k]Q.

#ifndef ISOKEX_CORE_SIDH_SECRET_SCALAR_H_
#define ISOKEX_CORE_SIDH_SECRET_SCALAR_H_

#include <cstddef>
#include <cstdint>
#include <functional>

#include "absl/status/status.h"
#include "core/base/bytes.h"
#include "core/base/random.h"
#include "core/base/secret.h"
#include "core/base/words.h"
#include "core/sidh/parameter_set.h"

namespace isokex::sidh {

// Reads a little-endian integer, and marks it for the constant-time tests.
template <size_t N = kScalarWords>
Words<N> ReadSecret(ByteView bytes) {
  const Words<N> value = WordsFromBytes<N>(bytes);
  MarkSecret({reinterpret_cast<const uint8_t*>(&value), sizeof value});
  return value;
}

// The key must have the range's length, or one more byte that is zero.
absl::Status CheckSecretScalar(const ParameterSet& set, int ell,
                               ByteView bytes);

// Fills `out` with an integer of at most `bits` bits, and draws again until
// `accept`, which may also change it, returns 1.
absl::Status DrawUntil(RandomSource& random, int bits, MutableByteView out,
                       const std::function<uint64_t(MutableByteView)>& accept);

// Draws a uniform k among those that new keys may have.
absl::Status DrawSecretScalar(const SecretRange& range, RandomSource& random,
                              MutableByteView out);

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_SECRET_SCALAR_H_
