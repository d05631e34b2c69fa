// The exit codes of isokex, and which of them an error leads to.

#ifndef ISOKEX_CLI_OUTPUT_EXIT_CODE_H_
#define ISOKEX_CLI_OUTPUT_EXIT_CODE_H_

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace isokex::cli {

enum class Exit : int {
  kOk = 0,
  kRefused = 1,      // A key is invalid, or an operation or a check failed.
  kUsage = 2,        // The flags or the files are at fault.
  kUnavailable = 3,  // The server gave no answer to the question.
};

// A command that ran to its end has printed its result, and gives its exit
// code. An error is printed by main.
using Outcome = absl::StatusOr<Exit>;

Exit ExitFor(const absl::Status& failure);

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_OUTPUT_EXIT_CODE_H_
