// This table gives each reason its name, and the status code that the contract
// gives it.

#ifndef ISOKEX_CORE_BASE_REASON_TABLE_H_
#define ISOKEX_CORE_BASE_REASON_TABLE_H_

#include <string_view>

#include "absl/status/status.h"
#include "core/base/reason.h"

namespace isokex {

struct ReasonSpec {
  Reason reason;
  std::string_view name;
  absl::StatusCode code = absl::StatusCode::kInvalidArgument;
};

inline constexpr ReasonSpec kReasons[] = {
    {Reason::kUnspecified, "UNSPECIFIED", absl::StatusCode::kInternal},
    {Reason::kWrongLength, "WRONG_LENGTH"},
    {Reason::kNonCanonical, "NON_CANONICAL"},
    {Reason::kDegenerateCurve, "DEGENERATE_CURVE"},
    {Reason::kSubfieldCurve, "SUBFIELD_CURVE"},
    {Reason::kNotSupersingular, "NOT_SUPERSINGULAR"},
    {Reason::kBadBasisHint, "BAD_BASIS_HINT"},
    {Reason::kWrongPointOrder, "WRONG_POINT_ORDER"},
    {Reason::kDependentPoints, "DEPENDENT_POINTS"},
    {Reason::kWrongOrientation, "WRONG_ORIENTATION"},
    {Reason::kOtherSuite, "OTHER_SUITE"},
    {Reason::kBadField, "BAD_FIELD"},
    {Reason::kUnsupportedOperation, "UNSUPPORTED_OPERATION"},
    {Reason::kBadPrivateKey, "BAD_PRIVATE_KEY"},
    {Reason::kBadSealedKey, "BAD_SEALED_KEY"},
    {Reason::kBatchTooLarge, "BATCH_TOO_LARGE"},
    {Reason::kDecryptionFailed, "DECRYPTION_FAILED"},
    {Reason::kSuiteDisabled, "SUITE_DISABLED",
     absl::StatusCode::kFailedPrecondition},
    {Reason::kSealingRequired, "SEALING_REQUIRED",
     absl::StatusCode::kFailedPrecondition},
    {Reason::kSealingKeyUnavailable, "SEALING_KEY_UNAVAILABLE",
     absl::StatusCode::kFailedPrecondition},
    {Reason::kSealedKeyExpired, "SEALED_KEY_EXPIRED",
     absl::StatusCode::kFailedPrecondition},
    {Reason::kKeyRevoked, "KEY_REVOKED", absl::StatusCode::kFailedPrecondition},
    {Reason::kOverloaded, "OVERLOADED", absl::StatusCode::kResourceExhausted},
    {Reason::kAuditUnavailable, "AUDIT_UNAVAILABLE",
     absl::StatusCode::kUnavailable},
    {Reason::kCallerNotAllowed, "CALLER_NOT_ALLOWED",
     absl::StatusCode::kPermissionDenied},
    {Reason::kOperationNotAllowed, "OPERATION_NOT_ALLOWED",
     absl::StatusCode::kPermissionDenied},
    {Reason::kBadToken, "BAD_TOKEN", absl::StatusCode::kUnauthenticated},
};

}  // namespace isokex

#endif  // ISOKEX_CORE_BASE_REASON_TABLE_H_
