#include "service/audit/audit_log.h"

#include <pthread.h>

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <map>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "absl/time/clock.h"
#include "core/suite.h"
#include "service/audit/audit_file.h"
#include "service/telemetry/log.h"

namespace isokex {
namespace {

using Steady = std::chrono::steady_clock;
using Lock = std::unique_lock<std::mutex>;

// How often both threads look at the time, and a failed log is tried again.
constexpr std::chrono::milliseconds kTick(250);
// Further certificates share one sum, and so do further subjects.
constexpr size_t kMaxStrangers = 16;
// A reply may be encrypted on the stack of the thread that sends it.
constexpr size_t kReplyStackBytes = size_t{64} << 10;

// Lines for one write, and the calls that wait for it.
struct Consignment {
  void Add(const AuditLines& lines) {
    text += lines.text();
    count += lines.count();
  }

  std::string text;
  uint64_t count = 0;
  std::vector<AuditLog::Done> waiting;
};

// A stranger's first call since the last round, and the number of all of them.
struct StrangerSum {
  AuditLines lines;
  std::string operation;
  uint64_t calls = 0;
};

[[gnu::noinline]] void CallBack(const std::vector<AuditLog::Done>& waiting,
                                bool written) {
  for (const AuditLog::Done& done : waiting) {
    done(written ? absl::OkStatus()
                 : Refusal(Reason::kAuditUnavailable,
                           "the audit log cannot be written, so the result is "
                           "withheld; retry on another replica"));
  }
}

}  // namespace

struct AuditLog::State {
  State(const std::string& path, AuditTimes of_times)
      : times(of_times), file(path) {}

  void Write();
  void Watch();
  // These need the mutex.
  void WriteOnce(Lock& lock);
  bool StrangersAreDue() const;
  // Starts it from `first` if there is none.
  StrangerSum& StrangerSumFor(Stranger stranger, const StrangerSum& first);
  void Release(const std::vector<Done>& waiting, bool written, Lock& lock);
  void SetHealth(const absl::Status& status);

  const AuditTimes times;
  AuditFile file;  // The writer's own.

  std::mutex mutex;  // Guards all that follows.
  std::condition_variable wake_writer;
  std::condition_variable wake_watchdog;
  Consignment next;
  std::vector<Done> being_written;
  std::optional<Steady::time_point> writing_since;
  bool stalled = false;
  bool closing = false;
  bool writer_ended = false;
  std::map<Stranger, StrangerSum> strangers;
  Steady::time_point next_strangers;
  uint64_t reported_failures = 0;  // Those that a line has told of.
  AuditStats stats;
  LogThrottle throttle;
};

void AuditLog::State::Write() {
  pthread_setname_np(pthread_self(), "isokex-audit");
  Lock lock(mutex);
  for (bool last = false; !last;) {
    wake_writer.wait_for(lock, kTick,
                         [&] { return closing || next.count > 0; });
    last = closing;
    if (next.count > 0 || StrangersAreDue() || !stats.healthy ||
        stats.failures > reported_failures) {
      WriteOnce(lock);
    }
  }
  writer_ended = true;
  wake_watchdog.notify_one();
}

void AuditLog::State::WriteOnce(Lock& lock) {
  Consignment now = std::exchange(next, {});
  being_written = std::move(now.waiting);
  // This line marks the gap. It also finds out when the log works again.
  const uint64_t failures = stats.failures;
  if (failures > reported_failures) {
    AuditLines gap({.time = absl::Now()});
    gap.Add({.outcome = ReasonName(Reason::kAuditUnavailable),
             .count = failures - reported_failures});
    now.Add(gap);
  }
  decltype(strangers) sums;
  if (StrangersAreDue()) sums.swap(strangers);
  for (const auto& [stranger, sum] : sums) {
    AuditLines lines = sum.lines;
    lines.Add({.operation = sum.operation,
               .outcome = ReasonName(stranger.reason),
               .certificate = stranger.certificate,
               .subject = stranger.subject,
               .count = sum.calls});
    now.Add(lines);
  }

  writing_since = Steady::now();
  lock.unlock();
  const absl::Status status = file.Append(now.text);
  lock.lock();
  writing_since.reset();
  stalled = false;

  if (status.ok()) {
    stats.lines += now.count;
    reported_failures = failures;
    if (!sums.empty()) next_strangers = Steady::now() + times.stranger_interval;
  } else {
    // The sums wait for the next try, with the calls that came meanwhile.
    for (const auto& [stranger, sum] :
         std::exchange(strangers, std::move(sums))) {
      StrangerSumFor(stranger, sum).calls += sum.calls;
    }
  }
  SetHealth(status);
  Release(std::exchange(being_written, {}), status.ok(), lock);
}

void AuditLog::State::Watch() {
  pthread_setname_np(pthread_self(), "isokex-watchdog");
  Lock lock(mutex);
  while (!writer_ended && !(closing && stalled)) {
    wake_watchdog.wait_for(lock, std::min(kTick, times.patience));
    if (stalled || !writing_since ||
        Steady::now() < *writing_since + times.patience) {
      continue;
    }
    stalled = true;
    SetHealth(absl::UnavailableError("a write has stalled"));
    std::vector<Done> waiting = std::exchange(next, {}).waiting;
    for (Done& done : std::exchange(being_written, {})) {
      waiting.push_back(std::move(done));
    }
    Release(waiting, /*written=*/false, lock);
  }
}

StrangerSum& AuditLog::State::StrangerSumFor(Stranger stranger,
                                             const StrangerSum& first) {
  if (strangers.size() >= kMaxStrangers && !strangers.contains(stranger)) {
    if (!stranger.certificate.empty()) stranger.certificate = "others";
    if (!stranger.subject.empty()) stranger.subject = "others";
  }
  return strangers
      .try_emplace(std::move(stranger), first.lines, first.operation)
      .first->second;
}

bool AuditLog::State::StrangersAreDue() const {
  return !strangers.empty() && (closing || Steady::now() >= next_strangers);
}

void AuditLog::State::Release(const std::vector<Done>& waiting, bool written,
                              Lock& lock) {
  if (!written) stats.failures += waiting.size();
  lock.unlock();
  CallBack(waiting, written);
  WipeStack(kReplyStackBytes);
  lock.lock();
}

void AuditLog::State::SetHealth(const absl::Status& status) {
  if (std::exchange(stats.healthy, status.ok()) == status.ok()) return;
  // On a disk that is nearly full, short writes succeed between long ones.
  const std::optional<LogField> suppressed = throttle.Admit();
  if (!suppressed) return;
  if (status.ok()) {
    Log(LogLevel::kInfo, "the audit log is written again", {*suppressed});
  } else {
    Log(LogLevel::kError, "the audit log fails, so results are withheld",
        {{"detail", std::string(status.message())}, *suppressed});
  }
}

absl::StatusOr<std::unique_ptr<AuditLog>> AuditLog::Open(
    const std::string& path, AuditTimes times) {
  auto state = std::make_shared<State>(path, times);
  absl::Status opened = state->file.FollowPath();
  // A pipe's reader may start after the server.
  if (!opened.ok() && !absl::IsUnavailable(opened)) return opened;
  state->SetHealth(opened);
  return std::unique_ptr<AuditLog>(new AuditLog(std::move(state)));
}

AuditLog::AuditLog(std::shared_ptr<State> state)
    : state_(std::move(state)),
      writer_(&State::Write, state_),
      watchdog_(&State::Watch, state_) {}

void AuditLog::Append(const AuditLines& lines, Done done) {
  State& state = *state_;
  Lock lock(state.mutex);
  if (state.stalled || state.closing) {
    ++state.stats.failures;
    lock.unlock();
    CallBack({std::move(done)}, /*written=*/false);
    return;
  }
  state.next.Add(lines);
  state.next.waiting.push_back(std::move(done));
  lock.unlock();
  state.wake_writer.notify_one();
}

void AuditLog::CountStranger(const AuditedCall& call,
                             std::string_view operation,
                             const Stranger& stranger) {
  const StrangerSum first = {AuditLines(call), std::string(operation)};
  const std::scoped_lock lock(state_->mutex);
  ++state_->StrangerSumFor(stranger, first).calls;
}

void AuditLog::Close() {
  {
    const std::scoped_lock lock(state_->mutex);
    if (std::exchange(state_->closing, true)) return;
  }
  state_->wake_writer.notify_one();
  state_->wake_watchdog.notify_one();
  watchdog_.join();
  const std::scoped_lock lock(state_->mutex);
  if (state_->writer_ended) {
    writer_.join();
  } else {
    writer_.detach();
  }
}

AuditStats AuditLog::stats() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->stats;
}

}  // namespace isokex
