#include "cli/output/exit_code.h"

#include "core/suite.h"

namespace isokex::cli {

Exit ExitFor(const absl::Status& failure) {
  switch (ReasonOf(failure)) {
    case Reason::kUnspecified:
      return absl::IsInvalidArgument(failure) ? Exit::kUsage
                                              : Exit::kUnavailable;
    case Reason::kBadField:
    case Reason::kUnsupportedOperation:
    case Reason::kBatchTooLarge:
      return Exit::kUsage;
    case Reason::kOverloaded:
    case Reason::kAuditUnavailable:
    case Reason::kCallerNotAllowed:
    case Reason::kBadToken:
      return Exit::kUnavailable;
    default:
      return Exit::kRefused;
  }
}

}  // namespace isokex::cli
