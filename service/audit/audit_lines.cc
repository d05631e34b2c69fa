#include "service/audit/audit_lines.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "service/telemetry/log.h"

namespace isokex {
namespace {

// W3C Trace Context has "00-<trace id>-<span id>-<flags>". Empty for a header
// of any other shape.
std::string_view TraceIdOf(std::string_view traceparent) {
  constexpr size_t kStart = 3;
  constexpr size_t kDigits = 32;
  if (traceparent.size() <= kStart + kDigits ||
      traceparent[kStart - 1] != '-' || traceparent[kStart + kDigits] != '-') {
    return "";
  }
  const std::string_view id = traceparent.substr(kStart, kDigits);
  return std::ranges::all_of(id, absl::ascii_isxdigit) ? id : "";
}

}  // namespace

AuditLines::AuditLines(const AuditedCall& call)
    : head_(absl::StrCat(R"({"time":")",
                         absl::FormatTime("%Y-%m-%dT%H:%M:%E6SZ", call.time,
                                          absl::UTCTimeZone()),
                         R"(","caller":)", QuoteAsJson(call.caller),
                         R"(,"peer":)", QuoteAsJson(call.peer))),
      tail_(absl::StrCat(R"("request_id":)", QuoteAsJson(call.request_id),
                         R"(,"trace_id":")", TraceIdOf(call.traceparent),
                         "\"")) {}

void AuditLines::Add(const AuditedOperation& operation) {
  if (operation.sealing_key_id != sealing_key_id_) {
    sealing_key_id_ = operation.sealing_key_id;
    quoted_sealing_key_id_ = QuoteAsJson(sealing_key_id_);
  }
  absl::StrAppend(&text_, head_, R"(,"operation":")", operation.operation,
                  R"(","suite":")", operation.suite, R"(","outcome":")",
                  operation.outcome, "\",", tail_, R"(,"sealing_key_id":)",
                  quoted_sealing_key_id_, R"(,"key":")", operation.key, "\"");
  const auto add_if_set = [this](const char* name, std::string_view value) {
    if (value.empty()) return;
    absl::StrAppend(&text_, ",\"", name, "\":", QuoteAsJson(value));
  };
  add_if_set("former_sealing_key_id", operation.former_sealing_key_id);
  add_if_set("id", operation.id);
  add_if_set("owner", operation.owner);
  add_if_set("recipient", operation.recipient);
  add_if_set("certificate", operation.certificate);
  add_if_set("subject", operation.subject);
  if (operation.count > 0) {
    absl::StrAppend(&text_, R"(,"count":)", operation.count);
  }
  text_ += "}\n";
  ++count_;
}

}  // namespace isokex
