// A Call is one RPC's life in the server, without gRPC. It parses the bytes,
// checks and queues the operations, waits for the workers, and replies. Every
// call is counted, logged and audited here, and nowhere else.

#ifndef ISOKEX_SERVICE_CALL_CALL_H_
#define ISOKEX_SERVICE_CALL_CALL_H_

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/suite.h"
#include "operations/pipeline.h"
#include "operations/prepared_operation.h"
#include "proto/mapping/wire.h"
#include "service/audit/audit_lines.h"
#include "service/audit/audit_log.h"
#include "service/call/origin.h"
#include "service/policy/caller_directory.h"
#include "service/scheduler/byte_budget.h"
#include "service/scheduler/job.h"
#include "service/scheduler/scheduler.h"
#include "service/telemetry/log.h"
#include "service/telemetry/metrics.h"
#include "service/tokens/token_checker.h"

namespace isokex {

// All calls share these.
struct CallServices {
  const CurrentCallers& callers;
  const Pipeline& pipeline;
  Scheduler& scheduler;
  std::array<ByteBudget, kCallClasses>& memory;
  Metrics& metrics;
  // Each level has its own, so that a flood at one hides nothing at another.
  std::array<LogThrottle, kLogLevels>& log_throttles;
  AuditLog* audit = nullptr;       // It is null without --audit_log.
  TokenChecker* tokens = nullptr;  // It is null without --token_keys.
};

class Call {
 public:
  // This stands for the connection that the call came on.
  class Transport {
   public:
    virtual ~Transport() = default;
    virtual std::string Peer() const = 0;
    // Returns an empty string if the caller sent none.
    virtual std::string_view Header(const char* name) const = 0;
    // It is called once, on any thread. From then on the Call may be destroyed,
    // as soon as Start and Cancel have returned.
    virtual void Reply(absl::StatusOr<SecretBytes> reply) = 0;
  };

  Call(const CallServices& services, const Method& method, Transport& transport,
       Origin origin);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  // Gives its memory back, so it should live until the reply has left.
  ~Call();

  // A cheap call may be left to `stand_in`, as Scheduler::Submit says.
  void Start(ByteView request, Clock::time_point deadline,
             Scheduler::StandIn* stand_in = nullptr);
  // This takes the place of Start for a request that is not to be read.
  void RefuseUnread(const absl::Status& why);
  // Call this, after Start, when the caller has gone or the deadline has
  // passed.
  void Cancel();

 private:
  bool is_batch() const { return method_.shape == Method::Shape::kBatch; }
  bool is_stranger() const { return origin_.caller == nullptr; }
  std::string_view caller_name() const;
  ByteBudget& memory() const;

  // It is not inlined, so that its frames lie in the part of the stack that is
  // wiped.
  [[gnu::noinline]] void Receive(ByteView request,
                                 Scheduler::StandIn* stand_in);
  void TurnAway();
  // Prepares and queues the operations. Unless it returns a refusal, the call
  // has been answered or will be.
  absl::Status Admit(const v1::BatchRequest& request, size_t request_bytes,
                     Scheduler::StandIn* stand_in);
  void Prepare(const v1::BatchRequest& decoded);
  absl::Status ReserveMemory(size_t bytes);
  // A call ends in one of these three, each of which ends in Reply.
  void FinishWithoutOperations(absl::StatusOr<SecretBytes> reply);
  void RefuseOperations(const v1::BatchRequest& request,
                        const absl::Status& why);
  void FinishOperations();
  // This does the rest of FinishOperations, once the audit log has the call's
  // lines.
  void Release(const absl::Status& audited);
  void Reply(absl::StatusOr<SecretBytes> reply);

  // Adds an operation to the metrics. `task` is null unless it was queued.
  void Count(const PreparedOperation& operation, const absl::Status& failure,
             const Task* task = nullptr) const;
  void LogOutcome(const absl::Status& status, size_t failed_operations) const;
  // The result points to `peer`.
  AuditedCall AsAudited(const std::string& peer) const;

  const CallServices& services_;
  const Method& method_;
  Transport& transport_;
  const Origin origin_;
  const Clock::time_point arrived_ = Clock::now();
  Clock::time_point submitted_;
  size_t reserved_bytes_ = 0;
  std::vector<PreparedOperation> operations_;
  Job job_;  // It has a task for each operation that needs a worker.
  // These carry each operation's outcome, and the reply, from FinishOperations
  // to Release.
  std::vector<absl::Status> failures_;
  absl::StatusOr<SecretBytes> reply_;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_CALL_CALL_H_
