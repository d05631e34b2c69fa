// Reads suites, roles and security as flags, files and callers of the libraries
// spell them.

#ifndef ISOKEX_BASE_SUITE_NAMES_H_
#define ISOKEX_BASE_SUITE_NAMES_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "core/suite.h"

namespace isokex {

// Case, dashes, underscores and the prefix "SUITE_" make no difference. It also
// takes the names that Katzenpost gives to the same suites.
absl::StatusOr<Suite> ParseSuite(std::string_view name);

// Returns "alice", "bob", or "" for no role.
std::string_view RoleSpelling(Role role);

// The names are "broken", "classical_only" and "post_quantum".
std::string_view SecurityName(Security security);
absl::StatusOr<Security> ParseSecurity(std::string_view name);

}  // namespace isokex

#endif  // ISOKEX_BASE_SUITE_NAMES_H_
