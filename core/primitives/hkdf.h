// This file wraps AWS-LC's HKDF (RFC 5869).

#ifndef ISOKEX_CORE_PRIMITIVES_HKDF_H_
#define ISOKEX_CORE_PRIMITIVES_HKDF_H_

#include <cstddef>

#include "absl/status/status.h"
#include "core/base/bytes.h"

namespace isokex {

// This names a hash of the SHA-2 family by its length.
struct HkdfHash {
  size_t bytes;
};

inline constexpr HkdfHash kSha256 = {32};
inline constexpr HkdfHash kSha384 = {48};
inline constexpr HkdfHash kSha512 = {64};

// Extracts a key from the secret, and expands it to the length of `out`.
absl::Status Hkdf(const HkdfHash& hash, ByteView secret, ByteView salt,
                  ByteView info, MutableByteView out);

inline absl::Status HkdfSha256(ByteView secret, ByteView salt, ByteView info,
                               MutableByteView out) {
  return Hkdf(kSha256, secret, salt, info, out);
}

// Takes the first step alone. `out` must be as long as the hash.
absl::Status HkdfExtract(const HkdfHash& hash, ByteView secret, ByteView salt,
                         MutableByteView out);

}  // namespace isokex

#endif  // ISOKEX_CORE_PRIMITIVES_HKDF_H_
