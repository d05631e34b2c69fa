// The JSON lines of the audit log. docs/audit-log.md lists their fields.

#ifndef ISOKEX_SERVICE_AUDIT_AUDIT_LINES_H_
#define ISOKEX_SERVICE_AUDIT_AUDIT_LINES_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/time/time.h"

namespace isokex {

// What all the lines of one call have in common.
struct AuditedCall {
  absl::Time time;
  std::string_view caller;
  std::string_view peer;
  std::string_view request_id;
  std::string_view traceparent;  // The header, whose trace id is written.
};

struct AuditedOperation {
  // These four are the server's own words, and are written as they are.
  std::string_view operation;
  std::string_view suite;
  std::string_view outcome;
  std::string_view key;
  std::string_view sealing_key_id;
  // Each of the rest is written only if it is set.
  std::string_view former_sealing_key_id;
  std::string_view certificate;
  uint64_t count = 0;  // For a line that stands for many.
};

class AuditLines {
 public:
  explicit AuditLines(const AuditedCall& call);

  void Add(const AuditedOperation& operation);

  size_t count() const { return count_; }
  const std::string& text() const { return text_; }

 private:
  // The call's fields, before and after those of an operation.
  std::string head_;
  std::string tail_;
  std::string text_;
  size_t count_ = 0;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_AUDIT_AUDIT_LINES_H_
