// Why a request was refused, carried inside an absl::Status.

#ifndef ISOKEX_CORE_BASE_REASON_H_
#define ISOKEX_CORE_BASE_REASON_H_

#include <string_view>

#include "absl/status/status.h"

namespace isokex {

// As in key_exchange.proto, which explains each.
enum class Reason : int {
  kUnspecified = 0,

  kWrongLength = 1,
  kNonCanonical = 2,
  kDegenerateCurve = 3,
  kSubfieldCurve = 4,
  kNotSupersingular = 5,
  kBadBasisHint = 6,
  kWrongPointOrder = 7,
  kDependentPoints = 8,
  kWrongOrientation = 9,
  kOtherSuite = 10,

  kBadField = 20,
  kUnsupportedOperation = 21,
  kBadPrivateKey = 22,
  kBadSealedKey = 23,
  kBatchTooLarge = 24,
  kDecryptionFailed = 25,

  kSuiteDisabled = 40,
  kSealingRequired = 41,
  kSealingKeyUnavailable = 42,
  kSealedKeyExpired = 43,

  kOverloaded = 60,
  kAuditUnavailable = 61,

  kCallerNotAllowed = 70,
  kOperationNotAllowed = 71,
};

// Whether the fault lies in a public key or ciphertext.
constexpr bool IsKeyFault(Reason reason) {
  return reason >= Reason::kWrongLength && reason <= Reason::kOtherSuite;
}

// Such as "WRONG_LENGTH".
std::string_view ReasonName(Reason reason);

// A status with the code that the contract gives this reason.
absl::Status Refusal(Reason reason, std::string_view message);

// kUnspecified for a status that Refusal did not make.
Reason ReasonOf(const absl::Status& status);

}  // namespace isokex

#endif  // ISOKEX_CORE_BASE_REASON_H_
