// Computes the name that the audit log and `isokex inspect` give a private key.
// Logs are kept for years, so it must never change; docs/callers.md defines it.

#ifndef ISOKEX_KEYS_FINGERPRINT_H_
#define ISOKEX_KEYS_FINGERPRINT_H_

#include <string>

#include "absl/status/statusor.h"
#include "core/suite.h"

namespace isokex {

// Returns 64 hex digits, the same for every spelling of a key. It fails as
// CheckPrivateKey does. It may leave parts of the key on the stack.
absl::StatusOr<std::string> KeyFingerprint(Suite suite, Role role,
                                           ByteView private_key);

}  // namespace isokex

#endif  // ISOKEX_KEYS_FINGERPRINT_H_
