// Making errors, for the server's start and for the command line.

#ifndef ISOKEX_BASE_ERRORS_H_
#define ISOKEX_BASE_ERRORS_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "core/suite.h"

namespace isokex {

template <class... Parts>
absl::Status BadInput(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

// Puts "subject: " before the message, and keeps the reason.
inline absl::Status About(std::string_view subject,
                          const absl::Status& status) {
  if (status.ok()) return status;
  const std::string message = absl::StrCat(subject, ": ", status.message());
  const Reason reason = ReasonOf(status);
  return reason == Reason::kUnspecified ? absl::Status(status.code(), message)
                                        : Refusal(reason, message);
}

}  // namespace isokex

#endif  // ISOKEX_BASE_ERRORS_H_
