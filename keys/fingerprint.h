// Computes the names that the audit log and `isokex inspect` give keys. Logs,
// policies and keyrings hold them for years, so they must never change;
// docs/callers.md defines them.

#ifndef ISOKEX_KEYS_FINGERPRINT_H_
#define ISOKEX_KEYS_FINGERPRINT_H_

#include <string>

#include "absl/status/statusor.h"
#include "core/suite.h"

namespace isokex {

// Returns 64 hex digits, the same for every spelling of a key. It fails as
// CheckPrivateKey does.
absl::StatusOr<std::string> KeyFingerprint(Suite suite, Role role,
                                           ByteView private_key);

// Returns the SHA-256 of a public key's bytes, as 64 hex digits.
std::string PublicKeyDigest(ByteView public_key);

}  // namespace isokex

#endif  // ISOKEX_KEYS_FINGERPRINT_H_
