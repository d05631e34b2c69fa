// The exit codes that errors lead to.

#ifndef ISOKEX_CLI_ERRORS_H_
#define ISOKEX_CLI_ERRORS_H_

#include "absl/status/status.h"

namespace isokex::cli {

enum class Exit : int { kOk = 0, kRefused = 1, kUsage = 2, kUnavailable = 3 };

Exit ExitFor(const absl::Status& failure);

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_ERRORS_H_
