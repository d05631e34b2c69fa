// This file wraps AWS-LC's hashes.

#ifndef ISOKEX_CORE_PRIMITIVES_HASH_H_
#define ISOKEX_CORE_PRIMITIVES_HASH_H_

#include <array>
#include <cstdint>
#include <initializer_list>

#include "absl/status/status.h"
#include "core/base/bytes.h"

namespace isokex {

using Sha256Digest = std::array<uint8_t, 32>;

Sha256Digest Sha256(ByteView input);

// These two hash the concatenation of the parts.
absl::Status Shake256(std::initializer_list<ByteView> parts,
                      MutableByteView out);
// Computes SHA3-256, so `out` must have 32 bytes.
absl::Status Sha3(std::initializer_list<ByteView> parts, MutableByteView out);

}  // namespace isokex

#endif  // ISOKEX_CORE_PRIMITIVES_HASH_H_
