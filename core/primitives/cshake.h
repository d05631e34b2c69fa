// This file gets cSHAKE from OpenSSL, since AWS-LC has none. Only SIKE's first
// round uses it.

#ifndef ISOKEX_CORE_PRIMITIVES_CSHAKE_H_
#define ISOKEX_CORE_PRIMITIVES_CSHAKE_H_

#include <cstdint>
#include <initializer_list>

#include "absl/status/status.h"
#include "core/base/bytes.h"

namespace isokex {

// Computes cSHAKE256 (NIST SP 800-185) of the concatenated parts, without a
// function name. Its customisation string is `domain` and a zero byte.
absl::Status CShake256(uint8_t domain, std::initializer_list<ByteView> parts,
                       MutableByteView out);

}  // namespace isokex

#endif  // ISOKEX_CORE_PRIMITIVES_CSHAKE_H_
