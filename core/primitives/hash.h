// This file wraps OpenSSL's SHA-3 hashes. Each takes the concatenation of some
// strings.

#ifndef ISOKEX_CORE_PRIMITIVES_HASH_H_
#define ISOKEX_CORE_PRIMITIVES_HASH_H_

#include <cstdint>
#include <initializer_list>

#include "absl/status/status.h"
#include "core/base/bytes.h"

namespace isokex {

absl::Status Shake256(std::initializer_list<ByteView> parts,
                      MutableByteView out);

// Computes cSHAKE256 (NIST SP 800-185) without a function name. Its
// customisation string is `domain` and a zero byte.
absl::Status CShake256(uint8_t domain, std::initializer_list<ByteView> parts,
                       MutableByteView out);

// Computes SHA3-256, so `out` must have 32 bytes.
absl::Status Sha3(std::initializer_list<ByteView> parts, MutableByteView out);

}  // namespace isokex

#endif  // ISOKEX_CORE_PRIMITIVES_HASH_H_
