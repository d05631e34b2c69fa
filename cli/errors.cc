#include "cli/errors.h"

#include "core/suite.h"

namespace isokex::cli {

absl::Status About(std::string_view subject, const absl::Status& status) {
  if (status.ok()) return status;
  const std::string message = absl::StrCat(subject, ": ", status.message());
  const Reason reason = ReasonOf(status);
  return reason == Reason::kUnspecified ? absl::Status(status.code(), message)
                                        : Refusal(reason, message);
}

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
    case Reason::kCallerNotAllowed:
      return Exit::kUnavailable;
    default:
      return Exit::kRefused;
  }
}

}  // namespace isokex::cli
