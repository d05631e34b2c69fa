#include "service/scheduler/scheduler.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "absl/status/status_macros.h"
#include "absl/strings/str_format.h"
#include "service/scheduler/pushback.h"

namespace isokex {
namespace {

using enum TaskLength;

// The time that short passes may save up within a long one, for a burst.
constexpr double kBurstSeconds = 0.005;

double Seconds(Clock::duration duration) {
  return std::chrono::duration<double>(duration).count();
}

absl::Status DeadlinePassed() {
  return absl::DeadlineExceededError("the deadline passed in the queue");
}

// Not inlined, so that its frames lie in the part of the stack that is wiped.
[[gnu::noinline]] void RunCallbacks(std::span<Job* const> finished) {
  // Moved out first, since it may destroy the job that holds it.
  for (Job* job : finished) std::exchange(job->on_finished, nullptr)();
}

}  // namespace

// Spends the pauses of a long pass on short ones. The two get the worker's time
// in the ratio of their shares' weights, so that neither starves the other.
class Scheduler::LongPassPacer final : public Pacer {
 public:
  LongPassPacer(Scheduler& scheduler, GroupRunner& runner, const Tasks& pass,
                Clock::time_point started)
      : scheduler_(scheduler),
        runner_(runner),
        pass_(pass),
        resumed_(started) {}

  absl::Status Pause() override {
    Lock lock(scheduler_.mutex_);
    FairQueue& queue = scheduler_.queue_;
    const Clock::time_point paused = runner_.Now();
    scheduler_.Charge(pass_, paused - resumed_);
    const double rate = queue.short_weights() == 0
                            ? 1
                            : static_cast<double>(queue.short_weights()) /
                                  pass_.front()->job->share.weight;
    credit_ =
        std::min(credit_, kBurstSeconds) + (rate * Seconds(paused - resumed_));
    resumed_ = paused;
    while (!IsAbandoned()) {
      // An idle worker has been woken for whatever is waiting.
      if (credit_ <= 0 || queue.short_weights() == 0 ||
          !scheduler_.idle_runners_.empty()) {
        return absl::OkStatus();
      }
      scheduler_.RunPass(runner_, queue.NextShort(), lock);
      const Clock::time_point now = runner_.Now();
      credit_ -= Seconds(now - std::exchange(resumed_, now));
    }
    stopped_ = true;
    return absl::CancelledError();
  }

  bool stopped() const { return stopped_; }
  // The pass has been charged for its time until then.
  Clock::time_point resumed() const { return resumed_; }

 private:
  bool IsAbandoned() const {
    return std::ranges::all_of(pass_, [&](const Task* task) {
      return !task->job->cancelled.ok() || task->job->deadline <= resumed_;
    });
  }

  Scheduler& scheduler_;
  GroupRunner& runner_;
  const Tasks& pass_;
  Clock::time_point resumed_;
  double credit_ = 0;  // The seconds that short passes may still take.
  bool stopped_ = false;
};

absl::StatusOr<std::unique_ptr<Scheduler>> Scheduler::Start(
    std::vector<std::unique_ptr<GroupRunner>> runners,
    std::chrono::milliseconds max_wait) {
  std::unique_ptr<Scheduler> scheduler(
      new Scheduler(std::move(runners), max_wait));
  for (size_t i = 0; i < scheduler->worker_count_; ++i) {
    ABSL_RETURN_IF_ERROR(scheduler->workers_.emplace_back().Start(
        "isokex-worker", [self = scheduler.get()] { self->Work(); }));
  }
  return scheduler;
}

Scheduler::Scheduler(std::vector<std::unique_ptr<GroupRunner>> runners,
                     std::chrono::milliseconds max_wait)
    : max_wait_(max_wait),
      worker_count_(runners.size()),
      idle_runners_(std::move(runners)) {}

Scheduler::~Scheduler() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  work_arrived_.notify_all();
  for (ComputingThread& worker : workers_) worker.Join();
}

absl::Status Scheduler::CheckRoom(CallClass call_class,
                                  const Share& share) const {
  const std::scoped_lock lock(mutex_);
  return CheckBacklog(call_class, kShort, share);
}

absl::Status Scheduler::Submit(Job& job, StandIn* stand_in) {
  for (Task& task : job.tasks) task.job = &job;
  Lock lock(mutex_);
  for (const TaskLength length : {kShort, kLong}) {
    if (std::ranges::find(job.tasks, length, &Task::length) !=
        job.tasks.end()) {
      ABSL_RETURN_IF_ERROR(CheckBacklog(job.call_class, length, job.share));
    }
  }
  if (queue_.empty() && idle_runners_.size() == worker_count_) {
    queue_.ForgiveDebts();
  }
  job.unfinished = job.tasks.size();
  queue_.Push(job);
  left_to_stand_in_ = stand_in != nullptr && CanComputeInPlace();
  if (left_to_stand_in_) {
    stand_in->has_job_ = true;
    return absl::OkStatus();
  }
  lock.unlock();
  // One worker is enough: it wakes another if it leaves tasks waiting.
  work_arrived_.notify_one();
  return absl::OkStatus();
}

void Scheduler::Cancel(Job& job, absl::Status why) {
  Jobs finished;
  {
    const std::scoped_lock lock(mutex_);
    if (job.unfinished == 0) return;
    job.cancelled = absl::Status(why.code(), why.message());
    Drop(job, std::move(why), finished);
  }
  RunCallbacks(finished);
}

SchedulerStats Scheduler::stats() const {
  const std::scoped_lock lock(mutex_);
  SchedulerStats stats = totals_;
  for (size_t i = 0; i < kCallClasses; ++i) {
    const auto call_class = static_cast<CallClass>(i);
    stats.queues[i].operations = queue_.size(call_class);
    for (const TaskLength length : {kShort, kLong}) {
      stats.queues[i].wait_seconds +=
          WaitSeconds(length, queue_.backlog(call_class, length).total());
    }
  }
  return stats;
}

void Scheduler::Work() {
  Lock lock(mutex_);
  while (true) {
    work_arrived_.wait(lock, [&] {
      if (queue_.empty()) return stopping_;
      return !left_to_stand_in_ && !idle_runners_.empty();
    });
    if (queue_.empty()) return;
    RunNextPass(lock);
  }
}

void Scheduler::EndStandIn(bool compute) {
  Lock lock(mutex_);
  left_to_stand_in_ = false;
  if (compute && CanComputeInPlace()) {
    ++totals_.in_place;
    RunNextPass(lock);
  }
  // Even after a pass, since a worker that woke during it may have found no
  // runner.
  if (queue_.empty()) return;
  lock.unlock();
  work_arrived_.notify_one();
}

bool Scheduler::CanComputeInPlace() const {
  const bool one_short_call_waits = queue_.size(CallClass::kSingle) == 1 &&
                                    queue_.size(CallClass::kBatch) == 0 &&
                                    queue_.short_weights() > 0;
  return one_short_call_waits && !idle_runners_.empty() &&
         queue_.backlog(CallClass::kSingle, kShort).total() <= kCheapMicros;
}

void Scheduler::RunNextPass(Lock& lock) {
  std::unique_ptr<GroupRunner> runner = std::move(idle_runners_.back());
  idle_runners_.pop_back();
  RunPass(*runner, queue_.NextInTurn(), lock);
  idle_runners_.push_back(std::move(runner));
}

void Scheduler::RunPass(GroupRunner& runner, Task& leader, Lock& lock) {
  Jobs finished;
  const Tasks pass = TakePass(runner, leader, finished);
  if (!queue_.empty()) work_arrived_.notify_one();
  lock.unlock();
  // Those that were late must not wait for a pass that they have no part in.
  RunCallbacks(std::exchange(finished, {}));

  if (!pass.empty()) {
    std::vector<Executor::Item> items(pass.size());
    std::ranges::transform(pass, items.begin(), &Task::item);
    const Clock::time_point started = runner.Now();
    LongPassPacer pacer(*this, runner, pass, started);
    const RunStats stats = runner.RunGroup(
        items, pass.front()->length == kLong ? &pacer : nullptr);
    const Clock::time_point ended = runner.Now();
    for (Task* task : pass) {
      task->computed = !pacer.stopped();
      task->started = started;
      task->finished = ended;
    }
    lock.lock();
    Charge(pass, ended - pacer.resumed());
    RecordPass(pass, stats, finished);
    lock.unlock();
    RunCallbacks(finished);
  }
  WipeStack(kCallStackBytes);
  lock.lock();
}

Scheduler::Tasks Scheduler::TakePass(const GroupRunner& runner, Task& leader,
                                     Jobs& finished) {
  // This worker and the idle ones split the group evenly, which ends sooner
  // than full lanes on one of them.
  const size_t waiting = queue_.CountOf(leader.lane_group());
  const size_t idle = idle_runners_.size();
  const size_t size = std::min((waiting + idle) / (idle + 1),
                               runner.PassSize(*leader.item.request));

  Tasks pass;
  const Clock::time_point now = runner.Now();
  for (Task* task = &leader; task != nullptr;
       task = pass.size() < size ? queue_.NextBeside(leader) : nullptr) {
    if (task->job->deadline <= now) {
      Drop(*task->job, DeadlinePassed(), finished);
    } else {
      queue_.Take(*task);
      pass.push_back(task);
    }
  }
  return pass;
}

void Scheduler::RecordPass(const Tasks& pass, const RunStats& stats,
                           Jobs& finished) {
  if (pass.front()->computed) {
    totals_.computed.lane_passes += stats.lane_passes;
    totals_.computed.lanes_offered += stats.lanes_offered;
    totals_.computed.lanes_used += stats.lanes_used;
    totals_.computed.singles += stats.singles;
  }
  double seconds = 0;
  double estimated_seconds = 0;
  bool all_succeeded = true;
  for (const Task* task : pass) {
    Job& job = *task->job;
    seconds += task->work_seconds;
    estimated_seconds += task->estimated_micros() * 1e-6;
    all_succeeded = all_succeeded && task->item.response->status.ok();
    if (!task->computed) {
      ++totals_.dropped;
      job.dropped.Update(job.cancelled.ok() ? DeadlinePassed() : job.cancelled);
    }
    if (--job.unfinished == 0) finished.push_back(&job);
  }
  // A bad key can fail early, and would make the workers seem fast.
  if (all_succeeded) {
    speeds_[static_cast<size_t>(pass.front()->length)].Record(
        seconds, estimated_seconds);
  }
}

void Scheduler::Drop(Job& job, absl::Status why, Jobs& finished) {
  const Clock::time_point now = Clock::now();
  size_t dropped = 0;
  for (Task& task : job.tasks) {
    if (!queue_.Remove(task)) continue;
    task.started = task.finished = now;
    ++dropped;
  }
  if (dropped == 0) return;
  job.dropped = std::move(why);
  totals_.dropped += dropped;
  job.unfinished -= dropped;
  if (job.unfinished == 0) finished.push_back(&job);
}

void Scheduler::Charge(const Tasks& pass, Clock::duration time) {
  totals_.busy_seconds += Seconds(time);
  const double each = Seconds(time) / static_cast<double>(pass.size());
  for (Task* task : pass) {
    task->work_seconds += each;
    queue_.Charge(task->job->share, each);
  }
}

// The new job's own size does not count. So an idle server takes any Batch, and
// a share with nothing waiting is never refused, however many others there are.
// Each share can pass its part by one job, which its ByteBudget must grant.
absl::Status Scheduler::CheckBacklog(CallClass call_class, TaskLength length,
                                     const Share& share) const {
  const ShareLedger& backlog = queue_.backlog(call_class, length);
  const double bound = Seconds(max_wait_);
  const double wait = WaitSeconds(length, backlog.total());
  if (wait <= bound) return absl::OkStatus();

  const double fraction = backlog.FractionFor(share);
  const double own = WaitSeconds(length, backlog.HeldBy(share));
  if (own <= fraction * bound) return absl::OkStatus();
  return Overloaded(
      absl::StrFormat("about %.0f ms of work is waiting, the bound is %d ms, "
                      "and this caller's share of it is used up",
                      std::ceil(wait * 1e3), max_wait_.count()),
      std::chrono::duration<double>(std::min(wait, own / fraction) - bound));
}

double Scheduler::WaitSeconds(TaskLength length, uint64_t micros) const {
  return static_cast<double>(micros) * 1e-6 *
         speeds_[static_cast<size_t>(length)].slowness() /
         static_cast<double>(worker_count_);
}

void Scheduler::StandIn::Compute() {
  if (std::exchange(has_job_, false)) scheduler_.EndStandIn(/*compute=*/true);
}

void Scheduler::StandIn::HandOver() {
  if (std::exchange(has_job_, false)) scheduler_.EndStandIn(/*compute=*/false);
}

}  // namespace isokex
