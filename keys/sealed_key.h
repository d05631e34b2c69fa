// Encrypts private keys under a keyring. Users store these bytes, so version 1
// must open for ever. docs/sealed-keys.md gives the layout, and
// docs/security.md says what sealing protects.

#ifndef ISOKEX_KEYS_SEALED_KEY_H_
#define ISOKEX_KEYS_SEALED_KEY_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "core/suite.h"
#include "keys/keyring.h"

namespace isokex {

// This says what a sealed key is good for. It is authenticated, but not stored
// in the key.
struct SealingContext {
  Suite suite;
  Role role;
  // The caller's name is empty on a server that has no policy of callers.
  std::string_view caller;
};

struct OpenedKey {
  SecretBytes private_key;
  absl::Time expiry;  // It is absl::InfiniteFuture() if there is none.
  std::string sealing_key_id;
};

// Rounds the expiry up to a whole second.
absl::StatusOr<Bytes> SealKey(const SealingKey& sealing_key,
                              const SealingContext& context,
                              ByteView private_key, absl::Time expiry);

// Returns the length of what SealKey makes of a key of this many bytes.
size_t SealedKeyBytes(const SealingKey& sealing_key, size_t private_key_bytes);

// Returns "" if the bytes do not have the shape of a sealed key.
std::string_view SealingKeyIdOf(ByteView sealed);

// Returns the expiry that bytes of that shape claim. Only opening them shows
// whether it is true.
absl::Time StatedExpiryOf(ByteView sealed);

// Refuses with SEALED_KEY_EXPIRED, and gives the time.
absl::Status CheckNotExpired(absl::Time expiry, absl::Time now);

// Refuses with BAD_SEALED_KEY, SEALING_KEY_UNAVAILABLE or SEALED_KEY_EXPIRED.
absl::StatusOr<OpenedKey> OpenSealedKey(const Keyring& keyring,
                                        const SealingContext& context,
                                        ByteView sealed, absl::Time now);

}  // namespace isokex

#endif  // ISOKEX_KEYS_SEALED_KEY_H_
