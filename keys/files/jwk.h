// JSON Web Keys (RFC 7517) of X25519 (RFC 8037), alone or in a set.

#ifndef ISOKEX_KEYS_FILES_JWK_H_
#define ISOKEX_KEYS_FILES_JWK_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "keys/files/named_key.h"

namespace isokex {

// Returns no keys unless the text is meant as a JWK or a set of them. The error
// for a JWK of another kind names that kind.
absl::StatusOr<std::vector<NamedKey>> ReadJwks(std::string_view text);

}  // namespace isokex

#endif  // ISOKEX_KEYS_FILES_JWK_H_
