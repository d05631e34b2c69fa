// Reads the file of --policy. proto/isokex/v1/policy.proto gives its fields,
// and docs/callers.md its rules.

#ifndef ISOKEX_SERVICE_POLICY_POLICY_FILE_H_
#define ISOKEX_SERVICE_POLICY_POLICY_FILE_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "service/policy/caller_directory.h"

namespace isokex {

// An error names the place, such as "callers[1].suites[0]".
absl::StatusOr<CallerDirectory> ParsePolicyFile(std::string_view content);

}  // namespace isokex

#endif  // ISOKEX_SERVICE_POLICY_POLICY_FILE_H_
