// This file wraps AWS-LC's authenticated encryption.

#ifndef ISOKEX_CORE_PRIMITIVES_AEAD_H_
#define ISOKEX_CORE_PRIMITIVES_AEAD_H_

#include <cstddef>
#include <optional>

#include "absl/status/statusor.h"
#include "core/base/bytes.h"

namespace isokex {

enum class Cipher { kAes256GcmSiv, kAes128Gcm, kAes256Gcm, kChacha20Poly1305 };

inline constexpr size_t kAeadNonceBytes = 12;
inline constexpr size_t kAeadTagBytes = 16;

// Returns the ciphertext, and after it the tag. The key has the cipher's
// length.
absl::StatusOr<Bytes> AeadSeal(Cipher cipher, ByteView key, ByteView nonce,
                               ByteView associated, ByteView plaintext);

// Returns nothing unless AeadSeal made `sealed` from the same key, nonce and
// data.
std::optional<SecretBytes> AeadOpen(Cipher cipher, ByteView key, ByteView nonce,
                                    ByteView associated, ByteView sealed);

}  // namespace isokex

#endif  // ISOKEX_CORE_PRIMITIVES_AEAD_H_
