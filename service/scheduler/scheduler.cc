#include "service/scheduler/scheduler.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_format.h"

namespace isokex {
namespace {

// For the scheduler's own frames, and for gRPC's while a reply is sent.
constexpr size_t kWorkerStackBytes = kEngineStackBytes + (size_t{1} << 20);
// The core wipes the stack that it has used. This much more is wiped after the
// jobs' callbacks, which derive keys, seal them and reply.
constexpr size_t kReplyStackBytes = size_t{64} << 10;
// The workers' speed is an average over about this much recent computing.
constexpr double kSpeedMemorySeconds = 0.5;
// In that average, a pass takes at most this many times its expected duration.
constexpr double kMaxOverrun = 8;

class ExecutorComputer : public Computer {
 public:
  explicit ExecutorComputer(Executor executor)
      : executor_(std::move(executor)) {}
  size_t Lanes(const CheckedRequest& request) const override {
    return executor_.Lanes(request);
  }
  RunStats RunGroup(std::span<const Executor::Item> group) override {
    return executor_.RunGroup(group);
  }

 private:
  Executor executor_;
};

double Seconds(Clock::duration duration) {
  return std::chrono::duration<double>(duration).count();
}

absl::Status Overloaded(double wait, std::chrono::milliseconds bound) {
  return Refusal(Reason::kOverloaded,
                 absl::StrFormat("about %.0f ms of work is waiting, and the "
                                 "bound is %d ms; retry after a pause or on "
                                 "another replica",
                                 std::ceil(wait * 1e3), bound.count()));
}

RunStats Compute(Computer& computer, std::span<Task* const> pass) {
  std::array<Executor::Item, kMaxLanes> items;
  std::ranges::transform(pass, items.begin(), &Task::item);
  const Clock::time_point started = Clock::now();
  const RunStats stats = computer.RunGroup(std::span(items).first(pass.size()));
  const Clock::time_point finished = Clock::now();
  for (Task* task : pass) {
    task->computed = true;
    task->started = started;
    task->finished = finished;
  }
  return stats;
}

// Not inlined, so that its frames lie in the part of the stack that is wiped.
[[gnu::noinline]] void RunCallbacks(std::span<Job* const> finished) {
  // Moved out first, since it may destroy the job that holds it.
  for (Job* job : finished) std::exchange(job->on_finished, nullptr)();
}

}  // namespace

std::unique_ptr<Computer> ComputeWith(Executor executor) {
  return std::make_unique<ExecutorComputer>(std::move(executor));
}

absl::StatusOr<std::unique_ptr<Scheduler>> Scheduler::Start(
    std::vector<std::unique_ptr<Computer>> computers,
    std::chrono::milliseconds max_wait) {
  std::unique_ptr<Scheduler> scheduler(new Scheduler(max_wait));
  for (std::unique_ptr<Computer>& computer : computers) {
    if (absl::Status added = scheduler->AddWorker(std::move(computer));
        !added.ok()) {
      return added;
    }
  }
  return scheduler;
}

// Not std::thread, which cannot choose the size of its stack.
absl::Status Scheduler::AddWorker(std::unique_ptr<Computer> computer) {
  const std::scoped_lock lock(mutex_);
  Worker& worker = workers_.emplace_back(Worker{this, std::move(computer), {}});
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kWorkerStackBytes);
  const int error = pthread_create(
      &worker.thread, &attributes,
      [](void* argument) -> void* {
        const Worker& self = *static_cast<Worker*>(argument);
        self.scheduler->Work(*self.computer);
        return nullptr;
      },
      &worker);
  pthread_attr_destroy(&attributes);
  if (error != 0) {
    workers_.pop_back();
    return absl::ErrnoToStatus(error, "cannot start a worker");
  }
  pthread_setname_np(worker.thread, "isokex-worker");
  ++idle_workers_;
  return absl::OkStatus();
}

Scheduler::~Scheduler() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  work_arrived_.notify_all();
  for (const Worker& worker : workers_) pthread_join(worker.thread, nullptr);
}

absl::Status Scheduler::CheckRoom(CallClass call_class) const {
  const double wait =
      stats().queues[static_cast<size_t>(call_class)].wait_seconds;
  return wait > Seconds(max_wait_) ? Overloaded(wait, max_wait_)
                                   : absl::OkStatus();
}

absl::Status Scheduler::Submit(Job& job) {
  for (Task& task : job.tasks) task.job = &job;
  std::unique_lock lock(mutex_);
  TaskQueue& queue = QueueOf(job.call_class);
  // The job's own size does not count, so an idle server takes any Batch.
  if (const double wait = WaitSeconds(queue); wait > Seconds(max_wait_)) {
    lock.unlock();
    return Overloaded(wait, max_wait_);
  }
  job.unfinished = job.tasks.size();
  queue.Push(job);
  lock.unlock();
  // One worker is enough: it wakes another if it leaves tasks waiting.
  work_arrived_.notify_one();
  return absl::OkStatus();
}

void Scheduler::Cancel(Job& job, absl::Status why) {
  Jobs finished;
  {
    const std::scoped_lock lock(mutex_);
    if (job.unfinished > 0) Drop(job, std::move(why), finished);
  }
  RunCallbacks(finished);
}

SchedulerStats Scheduler::stats() const {
  const std::scoped_lock lock(mutex_);
  SchedulerStats stats = totals_;
  for (size_t i = 0; i < kCallClasses; ++i) {
    stats.queues[i] = {queues_[i].size(), WaitSeconds(queues_[i])};
  }
  return stats;
}

void Scheduler::Work(Computer& computer) {
  Pass pass;
  Jobs finished;
  std::unique_lock lock(mutex_);
  while (true) {
    work_arrived_.wait(lock, [&] { return stopping_ || HasWaitingTasks(); });
    if (!HasWaitingTasks()) return;
    pass.clear();
    finished.clear();
    TakePass(computer, pass, finished);
    --idle_workers_;
    if (HasWaitingTasks()) work_arrived_.notify_one();
    lock.unlock();

    if (!pass.empty()) {
      const RunStats stats = Compute(computer, pass);
      lock.lock();
      RecordPass(pass, stats, finished);
      lock.unlock();
    }
    RunCallbacks(finished);
    if (!pass.empty()) WipeStack(kReplyStackBytes);
    lock.lock();
    ++idle_workers_;
  }
}

void Scheduler::TakePass(const Computer& computer, Pass& pass, Jobs& finished) {
  TaskQueue* first = &QueueOf(CallClass::kSingle);
  TaskQueue* second = &QueueOf(CallClass::kBatch);
  // A class earns no credit for the time in which it had nothing waiting.
  const bool contested = !first->empty() && !second->empty();
  if (!contested) singles_lead_ = 0;
  if (first->empty() || singles_lead_ > 0) std::swap(first, second);

  const Task& leader = first->NextInTurn();
  const uint32_t group = leader.lane_group();
  // Idle workers split the group evenly, which ends sooner than full lanes on
  // one of them.
  const size_t waiting = first->CountOf(group) + second->CountOf(group);
  const size_t share =
      std::min({(waiting + idle_workers_ - 1) / idle_workers_,
                computer.Lanes(*leader.item.request), kMaxLanes});

  const Clock::time_point now = Clock::now();
  for (TaskQueue* queue : {first, second}) {
    while (pass.size() < share) {
      Task* const task = queue->FirstOf(group);
      if (task == nullptr) break;
      if (task->job->deadline <= now) {
        Drop(*task->job,
             absl::DeadlineExceededError("the deadline passed in the queue"),
             finished);
        continue;
      }
      queue->Remove(*task);
      pass.push_back(task);
      const int64_t work = contested ? task->estimated_micros() : 0;
      singles_lead_ +=
          task->job->call_class == CallClass::kSingle ? work : -work;
    }
  }
}

void Scheduler::RecordPass(const Pass& pass, const RunStats& stats,
                           Jobs& finished) {
  const double seconds =
      Seconds(pass.front()->finished - pass.front()->started);
  totals_.busy_seconds += seconds;
  totals_.computed.lane_passes += stats.lane_passes;
  totals_.computed.lanes_used += stats.lanes_used;
  totals_.computed.singles += stats.singles;

  double estimated_seconds = 0;
  bool all_succeeded = true;
  for (const Task* task : pass) {
    estimated_seconds += task->estimated_micros() * 1e-6;
    all_succeeded = all_succeeded && task->item.response->status.ok();
    if (--task->job->unfinished == 0) finished.push_back(task->job);
  }
  // A bad key can fail early, and would make the workers seem fast.
  if (all_succeeded) {
    // A pause of the whole process must not make the workers seem slow.
    const double counted =
        std::min(seconds, kMaxOverrun * Slowness() * estimated_seconds);
    const double kept = std::exp(-counted / kSpeedMemorySeconds);
    recent_seconds_ = (recent_seconds_ * kept) + counted;
    recent_estimated_seconds_ =
        (recent_estimated_seconds_ * kept) + estimated_seconds;
  }
}

void Scheduler::Drop(Job& job, absl::Status why, Jobs& finished) {
  const Clock::time_point now = Clock::now();
  size_t dropped = 0;
  for (Task& task : job.tasks) {
    if (!QueueOf(job.call_class).Remove(task)) continue;
    task.started = task.finished = now;
    ++dropped;
  }
  if (dropped == 0) return;
  job.dropped = std::move(why);
  totals_.dropped += dropped;
  job.unfinished -= dropped;
  if (job.unfinished == 0) finished.push_back(&job);
}

TaskQueue& Scheduler::QueueOf(CallClass call_class) {
  return queues_[static_cast<size_t>(call_class)];
}

bool Scheduler::HasWaitingTasks() const {
  return !std::ranges::all_of(queues_, &TaskQueue::empty);
}

double Scheduler::Slowness() const {
  return recent_seconds_ / recent_estimated_seconds_;
}

double Scheduler::WaitSeconds(const TaskQueue& queue) const {
  return static_cast<double>(queue.estimated_micros()) * 1e-6 * Slowness() /
         static_cast<double>(workers_.size());
}

}  // namespace isokex
