// This file lists the reasons for a refusal. It is apart from reason.h so that
// the templates that are compiled for every prime need not parse Abseil.

#ifndef ISOKEX_CORE_BASE_REASON_ENUM_H_
#define ISOKEX_CORE_BASE_REASON_ENUM_H_

namespace isokex {

// The numbers are those of key_exchange.proto, which explains each.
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
  kKeyRevoked = 44,

  kOverloaded = 60,
  kAuditUnavailable = 61,

  kCallerNotAllowed = 70,
  kOperationNotAllowed = 71,

  kBadToken = 80,
};

}  // namespace isokex

#endif  // ISOKEX_CORE_BASE_REASON_ENUM_H_
