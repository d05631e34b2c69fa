// HKDF-SHA256 (RFC 5869), from OpenSSL.

#ifndef ISOKEX_CORE_PRIMITIVES_HKDF_H_
#define ISOKEX_CORE_PRIMITIVES_HKDF_H_

#include "absl/status/status.h"
#include "core/base/bytes.h"

namespace isokex {

// Extracts, then expands to the length of `out`.
absl::Status HkdfSha256(ByteView secret, ByteView salt, ByteView info,
                        MutableByteView out);

// The first step alone. `out` has 32 bytes.
absl::Status HkdfSha256Extract(ByteView secret, ByteView salt,
                               MutableByteView out);

}  // namespace isokex

#endif  // ISOKEX_CORE_PRIMITIVES_HKDF_H_
