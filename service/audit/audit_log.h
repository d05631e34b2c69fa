// This is the audit log of --audit_log. A call hands over its lines, and
// replies once it hears that they are written and synced.
//
// One thread writes and syncs all the lines that have gathered meanwhile, so
// that many calls share one sync. Since a write can block for ever, a second
// one tells those who wait to give up.

#ifndef ISOKEX_SERVICE_AUDIT_AUDIT_LOG_H_
#define ISOKEX_SERVICE_AUDIT_AUDIT_LOG_H_

#include <chrono>
#include <compare>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <thread>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/suite.h"
#include "service/audit/audit_lines.h"

namespace isokex {

struct AuditStats {
  uint64_t lines = 0;     // These have been written.
  uint64_t failures = 0;  // These calls had their results withheld.
  bool healthy = true;
};

struct AuditTimes {
  // A write that takes longer has stalled.
  std::chrono::milliseconds patience{2000};
  // At least this time passes between two rounds of lines about strangers.
  std::chrono::milliseconds stranger_interval{10'000};
};

// Calls that are turned away are summed by this.
struct Stranger {
  auto operator<=>(const Stranger&) const = default;

  Reason reason = Reason::kCallerNotAllowed;
  // At most one is set: a certificate's names, or a good token's subject.
  std::string certificate;
  std::string subject;
};

// It is thread-safe.
class AuditLog {
 public:
  // It is given OK or AUDIT_UNAVAILABLE.
  using Done = std::function<void(const absl::Status&)>;

  static absl::StatusOr<std::unique_ptr<AuditLog>> Open(const std::string& path,
                                                        AuditTimes times = {});
  ~AuditLog() { Close(); }

  // Calls `done` once, on any thread and without any lock held.
  void Append(const AuditLines& lines, Done done);
  // Adds a call to its stranger's sum, which is written later.
  void CountStranger(const AuditedCall& call, std::string_view operation,
                     const Stranger& stranger);

  // Writes what is left, unless that stalls. Later lines are refused.
  void Close();

  AuditStats stats() const;

 private:
  struct State;
  explicit AuditLog(std::shared_ptr<State> state);

  // It is shared with the writer, which is left behind if it has stalled for
  // good.
  const std::shared_ptr<State> state_;
  std::thread writer_;
  std::thread watchdog_;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_AUDIT_AUDIT_LOG_H_
