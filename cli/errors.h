// Errors, and the exit codes that they lead to.

#ifndef ISOKEX_CLI_ERRORS_H_
#define ISOKEX_CLI_ERRORS_H_

#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

// Declares `name` with the value of a StatusOr, or returns its error.
#define ISOKEX_LET(name, expression)              \
  auto name##_or = (expression);                  \
  if (!name##_or.ok()) return name##_or.status(); \
  auto& name = *name##_or /* NOLINT(bugprone-macro-parentheses) */

namespace isokex::cli {

enum class Exit : int { kOk = 0, kRefused = 1, kUsage = 2, kUnavailable = 3 };

template <class... Parts>
absl::Status UsageError(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

// Puts "subject: " before the message, and keeps the reason.
absl::Status About(std::string_view subject, const absl::Status& status);

Exit ExitFor(const absl::Status& failure);

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_ERRORS_H_
