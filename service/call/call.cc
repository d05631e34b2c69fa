#include "service/call/call.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "google/protobuf/arena.h"
#include "proto/mapping/answers.h"
#include "proto/mapping/result.h"
#include "service/call/call_audit.h"
#include "service/scheduler/pushback.h"

namespace isokex {
namespace {

// A call is charged its request's size and these: what gRPC holds for a call,
// and what each operation holds while it is queued, computed and answered.
constexpr size_t kCallBytes = size_t{20} << 10;
constexpr size_t kOperationBytes = size_t{4} << 10;
constexpr size_t kMaxLoggedIdBytes = 128;

absl::Status NotAllowed() {
  return Refusal(Reason::kCallerNotAllowed,
                 "the client certificate bears no DNS or URI name that is in "
                 "this server's --policy or --allowed_clients");
}

}  // namespace

Call::Call(const CallServices& services, const Method& method,
           Transport& transport, Origin origin)
    : services_(services),
      method_(method),
      transport_(transport),
      origin_(std::move(origin)) {
  job_.call_class = is_batch() ? CallClass::kBatch : CallClass::kSingle;
  job_.share = origin_.share;
}

Call::~Call() { memory().GiveBack(job_.share, reserved_bytes_); }

std::string_view Call::caller_name() const {
  return is_stranger() ? std::string_view() : origin_.caller->name;
}

ByteBudget& Call::memory() const {
  return services_.memory[static_cast<size_t>(job_.call_class)];
}

void Call::Start(ByteView request, Clock::time_point deadline,
                 Scheduler::StandIn* stand_in) {
  if (is_stranger()) {
    TurnAway();
    return;
  }
  job_.deadline = deadline;
  Receive(request, stand_in);
  // Sealed keys are opened on this thread.
  WipeStack(kCallStackBytes);
}

void Call::Receive(ByteView request, Scheduler::StandIn* stand_in) {
  google::protobuf::Arena arena;
  auto& decoded = *google::protobuf::Arena::Create<v1::BatchRequest>(&arena);
  const absl::Cleanup wipe = [&decoded] { WipeSecrets(decoded); };
  if (const absl::Status parsed = DecodeRequest(method_, request, decoded);
      !parsed.ok()) {
    FinishWithoutOperations(parsed);
  } else if (method_.shape == Method::Shape::kListSuites) {
    FinishWithoutOperations(
        Serialize(ListSuites(services_.pipeline, *origin_.caller)));
  } else if (const absl::Status admitted =
                 Admit(decoded, request.size(), stand_in);
             !admitted.ok()) {
    RefuseOperations(decoded, admitted);
  }
}

void Call::RefuseUnread(const absl::Status& why) {
  if (is_stranger()) {
    TurnAway();
  } else {
    FinishWithoutOperations(why);
  }
}

void Call::TurnAway() {
  const absl::Status refusal =
      origin_.token_refusal.ok() ? NotAllowed() : origin_.token_refusal;
  // An unchecked token is recorded as a bad one, so that a stranger cannot make
  // the server look overloaded.
  const absl::Status recorded =
      ReasonOf(refusal) == Reason::kOverloaded
          ? Refusal(Reason::kBadToken, refusal.message())
          : refusal;
  if (services_.audit != nullptr) {
    services_.audit->CountStranger(
        AsAudited(transport_.Peer()), method_.name,
        {ReasonOf(recorded), origin_.certificate, origin_.subject});
  }
  Count(PreparedOperation({.operation = Operation{0}}), recorded);
  LogOutcome(recorded, 0);
  Reply(refusal);
}

absl::Status Call::Admit(const v1::BatchRequest& request, size_t request_bytes,
                         Scheduler::StandIn* stand_in) {
  const size_t count = request.operations_size();
  const size_t bytes = kCallBytes + request_bytes + (count * kOperationBytes);
  if (is_batch()) {
    services_.metrics.RecordBatchSize(count);
    // Checked first, since preparing a Batch may open 1,024 sealed keys on a
    // thread that other calls wait for.
    ABSL_RETURN_IF_ERROR(
        services_.scheduler.CheckRoom(CallClass::kBatch, job_.share));
    ABSL_RETURN_IF_ERROR(ReserveMemory(bytes));
  }
  Prepare(request);
  if (is_batch()) ABSL_RETURN_IF_ERROR(CheckReplySize(operations_));
  // A single call that waits for nothing is answered however full the queue is.
  if (!is_batch() &&
      (!job_.tasks.empty() ||
       (services_.audit != nullptr && IsAudited(operations_.front())))) {
    ABSL_RETURN_IF_ERROR(ReserveMemory(bytes));
  }
  if (job_.tasks.empty()) {
    FinishOperations();
    return absl::OkStatus();
  }
  job_.on_finished = [this] { FinishOperations(); };
  submitted_ = Clock::now();
  return services_.scheduler.Submit(job_, stand_in);
}

void Call::Cancel() {
  // gRPC does not say which it was. A client's own timer fires a little before
  // the deadline that the server works out from its header.
  constexpr std::chrono::milliseconds kClockSlack(20);
  services_.scheduler.Cancel(
      job_,
      Clock::now() + kClockSlack >= job_.deadline
          ? absl::DeadlineExceededError("the deadline passed in the queue")
          : absl::CancelledError("the call was cancelled in the queue"));
  WipeStack(kCallStackBytes);
}

void Call::Prepare(const v1::BatchRequest& decoded) {
  const absl::Time now = absl::Now();
  // Tasks point into the operations, which therefore must not move.
  operations_.reserve(decoded.operations_size());
  job_.tasks.reserve(decoded.operations_size());
  for (const v1::Operation& operation : decoded.operations()) {
    OperationRequest request = ReadRequest(operation);
    request.caller_id = job_.share.id;
    PreparedOperation& prepared = operations_.emplace_back(
        services_.pipeline.Prepare(request, *origin_.caller, now));
    if (!prepared.request) continue;
    job_.tasks.push_back({prepared.AsItem(), prepared.request->is_paced()
                                                 ? TaskLength::kLong
                                                 : TaskLength::kShort});
  }
}

absl::Status Call::ReserveMemory(size_t bytes) {
  if (!memory().TryTake(job_.share, bytes)) {
    return Overloaded(absl::StrCat("calls fill the ", memory().limit(),
                                   " bytes that they may hold, and this "
                                   "one does not fit its caller's share"));
  }
  reserved_bytes_ = bytes;
  return absl::OkStatus();
}

void Call::FinishWithoutOperations(absl::StatusOr<SecretBytes> reply) {
  Count(PreparedOperation({.operation = Operation{0}}), reply.status());
  LogOutcome(reply.status(), 0);
  Reply(std::move(reply));
}

void Call::RefuseOperations(const v1::BatchRequest& request,
                            const absl::Status& why) {
  for (const PreparedOperation& operation : operations_) Count(operation, why);
  if (operations_.empty()) {  // The call was refused before they were prepared.
    for (const v1::Operation& operation : request.operations()) {
      Count(PreparedOperation(ReadRequest(operation)), why);
    }
  }
  LogOutcome(why, 0);
  Reply(why);
}

void Call::FinishOperations() {
  std::optional<AuditLines> lines;
  v1::BatchResponse response;
  failures_.reserve(operations_.size());
  for (PreparedOperation& operation : operations_) {
    const bool audited = services_.audit != nullptr && IsAudited(operation);
    const std::string fingerprint = audited ? FingerprintOf(operation) : "";
    // Nobody reads the results of a dropped call, so none is derived or sealed.
    if (job_.dropped.ok()) operation.Finish();
    failures_.push_back(job_.dropped.ok()
                            ? WriteResult(operation, *response.add_results())
                            : job_.dropped);
    if (!audited) continue;
    if (!lines) lines.emplace(AsAudited(transport_.Peer()));
    AddAuditLine(operation, fingerprint, failures_.back(), *lines);
  }

  // An operation's failure fails a single call, but not a Batch.
  const absl::Status& status = is_batch() ? job_.dropped : failures_.front();
  if (status.ok()) {
    reply_ = Serialize(is_batch() ? response : ResponseOf(response.results(0)));
  } else {
    reply_ = status;
  }
  WipeSecrets(response);
  if (lines) {
    services_.audit->Append(
        *lines, [this](const absl::Status& audited) { Release(audited); });
  } else {
    Release(absl::OkStatus());
  }
}

void Call::Release(const absl::Status& audited) {
  if (!audited.ok()) {
    std::ranges::fill(failures_, audited);
    reply_ = audited;
  }
  absl::Status first_failure;
  size_t failed = 0;
  auto next_task = job_.tasks.begin();
  for (size_t i = 0; i < operations_.size(); ++i) {
    if (!failures_[i].ok() && failed++ == 0) first_failure = failures_[i];
    Count(operations_[i], failures_[i],
          operations_[i].request ? &*next_task++ : nullptr);
  }
  LogOutcome(first_failure, is_batch() ? failed : 0);
  Reply(std::move(reply_));
}

void Call::Reply(absl::StatusOr<SecretBytes> reply) {
  // While a slow client reads, only the reply is held and charged for.
  operations_ = std::vector<PreparedOperation>();
  job_.tasks = std::vector<Task>();
  failures_ = std::vector<absl::Status>();
  const size_t kept =
      reply.ok() ? std::min(reserved_bytes_, kCallBytes + reply->size()) : 0;
  memory().GiveBack(job_.share, std::exchange(reserved_bytes_, kept) - kept);
  transport_.Reply(std::move(reply));
}

void Call::Count(const PreparedOperation& operation,
                 const absl::Status& failure, const Task* task) const {
  OperationRecord record = {
      .operation =
          operation.spec != nullptr ? operation.spec->name : method_.name,
      .suite = operation.suite,
      .code = failure.code(),
      // A verdict on an invalid key has a reason, although it is no failure.
      .reason = ReasonOf(failure.ok() ? operation.response.status : failure),
      .total = (task != nullptr ? task->finished : Clock::now()) - arrived_,
      .caller = caller_name(),
      .opened_with = operation.opened_with()};
  if (task != nullptr) {
    record.queued = task->started - submitted_;
    record.work = OperationRecord::Seconds(task->work_seconds);
    if (task->computed) record.computed = task->finished - task->started;
  }
  if (failure.ok() && operation.sealing) {
    record.sealed_with = operation.sealing->keyring->current().id;
  }
  services_.metrics.Record(record);
}

void Call::LogOutcome(const absl::Status& status,
                      size_t failed_operations) const {
  const Reason reason = ReasonOf(status);
  LogLevel level = LogLevel::kInfo;  // The caller's fault.
  if (status.ok()) level = LogLevel::kDebug;
  if (reason == Reason::kOverloaded || reason == Reason::kAuditUnavailable) {
    level = LogLevel::kWarning;
  }
  if (absl::IsInternal(status)) level = LogLevel::kError;
  if (!ShouldLog(level)) return;
  const std::optional<LogField> suppressed =
      services_.log_throttles[static_cast<size_t>(level)].Admit();
  if (!suppressed) return;

  const SuiteInfo* suite = is_batch() || operations_.empty()
                               ? nullptr
                               : FindSuite(operations_.front().suite);
  const auto header = [&](const char* name) {
    return std::string(transport_.Header(name).substr(0, kMaxLoggedIdBytes));
  };
  const std::chrono::duration<double, std::milli> elapsed =
      Clock::now() - arrived_;
  Log(level, status.ok() ? "call served" : "call failed",
      {{"method", std::string(method_.name)},
       {"suite", suite != nullptr ? std::string(suite->name) : ""},
       {"failed_operations",
        failed_operations > 0
            ? absl::StrCat(failed_operations, " of ", operations_.size())
            : ""},
       {"code", absl::StatusCodeToString(status.code())},
       {"reason",
        reason != Reason::kUnspecified ? std::string(ReasonName(reason)) : ""},
       {"detail", std::string(status.message())},
       {"duration_ms", absl::StrFormat("%.3f", elapsed.count())},
       {"peer", transport_.Peer()},
       {"client", std::string(caller_name())},
       {"certificate", origin_.certificate},
       {"subject", origin_.subject},
       {"traceparent", header("traceparent")},
       {"request_id", header("x-request-id")},
       *suppressed});
}

AuditedCall Call::AsAudited(const std::string& peer) const {
  return {.time = absl::Now(),
          .caller = caller_name(),
          .peer = peer,
          .request_id =
              transport_.Header("x-request-id").substr(0, kMaxLoggedIdBytes),
          .traceparent = transport_.Header("traceparent")};
}

}  // namespace isokex
