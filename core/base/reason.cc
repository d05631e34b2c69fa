#include "core/base/reason.h"

#include <optional>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/cord.h"
#include "core/base/reason_table.h"

namespace isokex {
namespace {

constexpr std::string_view kPayload = "isokex/reason";

const ReasonSpec& EntryOf(Reason reason) {
  for (const ReasonSpec& entry : kReasons) {
    if (entry.reason == reason) return entry;
  }
  return kReasons[0];
}

}  // namespace

std::string_view ReasonName(Reason reason) { return EntryOf(reason).name; }

absl::Status Refusal(Reason reason, std::string_view message) {
  const ReasonSpec& entry = EntryOf(reason);
  absl::Status status(entry.code, message);
  status.SetPayload(kPayload, absl::Cord(entry.name));
  return status;
}

Reason ReasonOf(const absl::Status& status) {
  if (const std::optional<absl::Cord> name = status.GetPayload(kPayload)) {
    for (const ReasonSpec& entry : kReasons) {
      if (*name == entry.name) return entry.reason;
    }
  }
  return Reason::kUnspecified;
}

}  // namespace isokex
