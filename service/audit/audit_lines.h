// This writes the audit log's JSON lines. docs/callers.md lists their fields.

#ifndef ISOKEX_SERVICE_AUDIT_AUDIT_LINES_H_
#define ISOKEX_SERVICE_AUDIT_AUDIT_LINES_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/time/time.h"

namespace isokex {

// All the lines of one call have these fields in common.
struct AuditedCall {
  absl::Time time;
  std::string_view caller;
  std::string_view peer;
  std::string_view request_id;
  std::string_view traceparent;  // Only its trace id is written.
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
  std::string_view id;
  std::string_view owner;
  std::string_view recipient;
  std::string_view certificate;
  std::string_view subject;
  uint64_t count = 0;  // It is set on a line that stands for many.
};

class AuditLines {
 public:
  explicit AuditLines(const AuditedCall& call);

  void Add(const AuditedOperation& operation);

  size_t count() const { return count_; }
  const std::string& text() const { return text_; }

 private:
  // These hold the call's fields before and after those of an operation.
  std::string head_;
  std::string tail_;
  // A Batch's lines mostly have one sealing key, whose id is quoted once.
  std::string sealing_key_id_;
  std::string quoted_sealing_key_id_ = R"("")";
  std::string text_;
  size_t count_ = 0;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_AUDIT_AUDIT_LINES_H_
