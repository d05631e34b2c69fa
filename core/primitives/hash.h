// SHA-3's hashes, from OpenSSL, over the concatenation of some strings.

#ifndef ISOKEX_CORE_PRIMITIVES_HASH_H_
#define ISOKEX_CORE_PRIMITIVES_HASH_H_

#include <cstdint>
#include <initializer_list>

#include "absl/status/status.h"
#include "core/base/bytes.h"

namespace isokex {

absl::Status Shake256(std::initializer_list<ByteView> parts,
                      MutableByteView out);

// cSHAKE256 (NIST SP 800-185) without a function name. Its customisation string
// is `domain` and a zero byte.
absl::Status CShake256(uint8_t domain, std::initializer_list<ByteView> parts,
                       MutableByteView out);

// `out` has 32 bytes.
absl::Status Sha3(std::initializer_list<ByteView> parts, MutableByteView out);

}  // namespace isokex

#endif  // ISOKEX_CORE_PRIMITIVES_HASH_H_
