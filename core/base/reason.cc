#include "core/base/reason.h"

#include <optional>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/cord.h"

namespace isokex {
namespace {

constexpr std::string_view kPayload = "isokex/reason";

struct Entry {
  Reason reason;
  std::string_view name;
  absl::StatusCode code = absl::StatusCode::kInvalidArgument;
};

constexpr absl::StatusCode kPolicy = absl::StatusCode::kFailedPrecondition;
constexpr Entry kEntries[] = {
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
    {Reason::kBadField, "BAD_FIELD"},
    {Reason::kUnsupportedOperation, "UNSUPPORTED_OPERATION"},
    {Reason::kBadPrivateKey, "BAD_PRIVATE_KEY"},
    {Reason::kBadSealedKey, "BAD_SEALED_KEY"},
    {Reason::kBatchTooLarge, "BATCH_TOO_LARGE"},
    {Reason::kSuiteDisabled, "SUITE_DISABLED", kPolicy},
    {Reason::kSealingRequired, "SEALING_REQUIRED", kPolicy},
    {Reason::kSealingKeyUnavailable, "SEALING_KEY_UNAVAILABLE", kPolicy},
    {Reason::kSealedKeyExpired, "SEALED_KEY_EXPIRED", kPolicy},
    {Reason::kOverloaded, "OVERLOADED", absl::StatusCode::kResourceExhausted},
    {Reason::kCallerNotAllowed, "CALLER_NOT_ALLOWED",
     absl::StatusCode::kPermissionDenied},
};

const Entry& EntryOf(Reason reason) {
  for (const Entry& entry : kEntries) {
    if (entry.reason == reason) return entry;
  }
  return kEntries[0];
}

}  // namespace

std::string_view ReasonName(Reason reason) { return EntryOf(reason).name; }

absl::Status Refusal(Reason reason, std::string_view message) {
  const Entry& entry = EntryOf(reason);
  absl::Status status(entry.code, message);
  status.SetPayload(kPayload, absl::Cord(entry.name));
  return status;
}

Reason ReasonOf(const absl::Status& status) {
  if (const std::optional<absl::Cord> name = status.GetPayload(kPayload)) {
    for (const Entry& entry : kEntries) {
      if (*name == entry.name) return entry.reason;
    }
  }
  return Reason::kUnspecified;
}

}  // namespace isokex
