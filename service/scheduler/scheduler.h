// Bounded queues of checked requests, and the fixed pool of workers that
// computes them.
//
// The core can compute several like requests at once, one in each lane of a
// vector; a request's lane group says which are alike. So a worker takes the
// task whose turn it is, and with it others of that group that are already
// waiting, from any call. It never waits for more. Computing them is one pass.
// While single calls and Batches both wait, each class gets half of the work.

#ifndef ISOKEX_SERVICE_SCHEDULER_SCHEDULER_H_
#define ISOKEX_SERVICE_SCHEDULER_SCHEDULER_H_

#include <pthread.h>

#include <array>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/engine/executor.h"
#include "core/suite.h"
#include "service/scheduler/job.h"
#include "service/scheduler/task_queue.h"

namespace isokex {

// What a worker computes with: an Executor, except in tests.
class Computer {
 public:
  virtual ~Computer() = default;
  virtual size_t Lanes(const CheckedRequest& request) const = 0;
  virtual RunStats RunGroup(std::span<const Executor::Item> group) = 0;
};

std::unique_ptr<Computer> ComputeWith(Executor executor);

struct SchedulerStats {
  struct Queue {
    size_t operations = 0;
    double wait_seconds = 0;  // For all workers to empty it; an estimate.
  };
  std::array<Queue, kCallClasses> queues;
  // Since the start.
  RunStats computed;
  uint64_t dropped = 0;
  double busy_seconds = 0;
};

// Thread-safe.
class Scheduler {
 public:
  // Starts one worker for each computer. A job is refused while the work that
  // its class already has waiting would take longer than `max_wait`.
  static absl::StatusOr<std::unique_ptr<Scheduler>> Start(
      std::vector<std::unique_ptr<Computer>> computers,
      std::chrono::milliseconds max_wait);

  // Finishes the jobs that it has accepted.
  ~Scheduler();

  // OVERLOADED if Submit would say so now.
  absl::Status CheckRoom(CallClass call_class) const;

  // OVERLOADED, or else the job's on_finished will be called. The job must
  // have a task, and must stay where it is until then.
  absl::Status Submit(Job& job);

  // Drops the job's waiting tasks with `why`. Those being computed finish.
  // Harmless for a job that was refused or has finished.
  void Cancel(Job& job, absl::Status why);

  SchedulerStats stats() const;

 private:
  struct Worker {
    Scheduler* scheduler;
    std::unique_ptr<Computer> computer;
    pthread_t thread;
  };
  using Pass = std::vector<Task*>;
  using Jobs = std::vector<Job*>;

  explicit Scheduler(std::chrono::milliseconds max_wait)
      : max_wait_(max_wait) {}
  absl::Status AddWorker(std::unique_ptr<Computer> computer);
  void Work(Computer& computer);

  // These need mutex_. They add to `finished` the jobs that they finish.
  void TakePass(const Computer& computer, Pass& pass, Jobs& finished);
  void RecordPass(const Pass& pass, const RunStats& stats, Jobs& finished);
  void Drop(Job& job, absl::Status why, Jobs& finished);
  TaskQueue& QueueOf(CallClass call_class);
  bool HasWaitingTasks() const;
  // Measured time divided by the core's estimate, for recent passes.
  double Slowness() const;
  double WaitSeconds(const TaskQueue& queue) const;

  const std::chrono::milliseconds max_wait_;

  mutable std::mutex mutex_;  // Guards all that follows.
  std::condition_variable work_arrived_;
  std::deque<Worker> workers_;
  size_t idle_workers_ = 0;
  bool stopping_ = false;
  std::array<TaskQueue, kCallClasses> queues_;
  // The estimated microseconds by which single calls are ahead of Batches.
  int64_t singles_lead_ = 0;
  // Recent passes as measured and as estimated. Their ratio fits the core's
  // estimates to this CPU, its back end and how full the lanes are.
  double recent_seconds_ = 0.05;
  double recent_estimated_seconds_ = 0.05;
  SchedulerStats totals_;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_SCHEDULER_SCHEDULER_H_
