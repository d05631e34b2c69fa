// The integer k of an SIDH private key, whose kernel is P + [k]Q.

#ifndef ISOKEX_CORE_SCHEMES_SECRET_SCALAR_H_
#define ISOKEX_CORE_SCHEMES_SECRET_SCALAR_H_

#include <cstddef>
#include <cstdint>
#include <functional>

#include "absl/status/status.h"
#include "core/base/bytes.h"
#include "core/base/random.h"
#include "core/base/secret.h"
#include "core/base/words.h"
#include "core/field/prime.h"
#include "core/schemes/parameter_set.h"

namespace isokex {

template <size_t N>
Words<N> ReadSecret(ByteView bytes) {
  const Words<N> value = WordsFromBytes<N>(bytes);
  MarkSecret({reinterpret_cast<const uint8_t*>(&value), sizeof value});
  return value;
}

// Of SecretBytes(ell) bytes, or one more that is zero.
absl::Status CheckSecretScalar(const ParameterSet& set, int ell,
                               ByteView bytes);

// Fills `out` with an integer of at most `bits` bits, drawing again until
// `repair_and_judge`, which may change it, returns 1.
absl::Status DrawUntil(
    RandomSource& random, int bits, MutableByteView out,
    const std::function<uint64_t(MutableByteView)>& repair_and_judge);

// A uniform k among those that the set generates.
absl::Status DrawSecretScalar(const ParameterSet& set, int ell,
                              RandomSource& random, MutableByteView out);

}  // namespace isokex

#endif  // ISOKEX_CORE_SCHEMES_SECRET_SCALAR_H_
