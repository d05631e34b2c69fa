// These functions carry the reason for a refusal inside an absl::Status.

#ifndef ISOKEX_CORE_BASE_REASON_H_
#define ISOKEX_CORE_BASE_REASON_H_

#include <string_view>

#include "absl/status/status.h"
#include "core/base/reason_enum.h"  // IWYU pragma: export

namespace isokex {

// Returns whether the fault lies in a public key or ciphertext.
constexpr bool IsKeyFault(Reason reason) {
  return reason >= Reason::kWrongLength && reason <= Reason::kOtherSuite;
}

// Returns a name such as "WRONG_LENGTH".
std::string_view ReasonName(Reason reason);

// Returns a status with the code that the contract gives this reason.
absl::Status Refusal(Reason reason, std::string_view message);

// Returns kUnspecified for a status that Refusal did not make.
Reason ReasonOf(const absl::Status& status);

}  // namespace isokex

#endif  // ISOKEX_CORE_BASE_REASON_H_
