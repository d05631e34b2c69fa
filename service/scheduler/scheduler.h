// The scheduler keeps checked requests in bounded queues, and computes them on
// a fixed pool of workers.
//
// The core can compute several like requests at once, one in each lane of a
// vector; a request's lane group says which are alike. So a worker takes the
// task whose turn it is, and with it others of that group that are already
// waiting, from any call. It never waits for more. Computing them is one pass.
// A long pass pauses for short ones, and ends early once nobody waits for it.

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
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/suite.h"
#include "service/scheduler/fair_queue.h"
#include "service/scheduler/group_runner.h"
#include "service/scheduler/job.h"
#include "service/scheduler/share.h"
#include "service/scheduler/speed_gauge.h"

namespace isokex {

struct SchedulerStats {
  struct Queue {
    size_t operations = 0;
    double wait_seconds = 0;  // All workers would empty it in about this time.
  };
  std::array<Queue, kCallClasses> queues;
  // The rest are counted from the start.
  RunStats computed;
  uint64_t dropped = 0;
  double busy_seconds = 0;
};

// It is thread-safe.
class Scheduler {
 public:
  // Starts one worker for each runner. A job is refused while the work that
  // its class already has waiting would take longer than `max_wait`, unless
  // its share has less than its part of that.
  static absl::StatusOr<std::unique_ptr<Scheduler>> Start(
      std::vector<std::unique_ptr<GroupRunner>> runners,
      std::chrono::milliseconds max_wait);

  // Finishes the jobs that it has accepted.
  ~Scheduler();

  // Returns OVERLOADED if Submit would now say so for any job of short tasks.
  absl::Status CheckRoom(CallClass call_class, const Share& share) const;

  // Unless it returns OVERLOADED, the job's on_finished will be called. The job
  // must have a task, and must stay where it is until then.
  absl::Status Submit(Job& job);

  // Drops the job's waiting tasks with `why`. Those being computed finish,
  // except in a long pass that no other job waits for. It does nothing to a job
  // that was refused or has finished.
  void Cancel(Job& job, absl::Status why);

  SchedulerStats stats() const;

 private:
  struct Worker {
    Scheduler* scheduler;
    std::unique_ptr<GroupRunner> runner;
    pthread_t thread;
  };
  class LongPassPacer;
  using Tasks = std::vector<Task*>;
  using Jobs = std::vector<Job*>;
  using Lock = std::unique_lock<std::mutex>;

  explicit Scheduler(std::chrono::milliseconds max_wait)
      : max_wait_(max_wait) {}
  absl::Status AddWorker(std::unique_ptr<GroupRunner> runner);
  void Work(GroupRunner& runner);

  // All that follow need mutex_. This one lets go of it while it computes and
  // while it calls the jobs back.
  void RunPass(GroupRunner& runner, Task& leader, Lock& lock);
  // These add to `finished` the jobs that they finish.
  Tasks TakePass(const GroupRunner& runner, Task& leader, Jobs& finished);
  void RecordPass(const Tasks& pass, const RunStats& stats, Jobs& finished);
  void Drop(Job& job, absl::Status why, Jobs& finished);
  // Divides a worker's time among the tasks of a pass.
  void Charge(const Tasks& pass, Clock::duration time);
  absl::Status CheckBacklog(CallClass call_class, TaskLength length,
                            const Share& share) const;
  // Returns how long all workers would take for these estimated microseconds.
  double WaitSeconds(TaskLength length, uint64_t micros) const;

  const std::chrono::milliseconds max_wait_;

  mutable std::mutex mutex_;  // It guards all that follows.
  std::condition_variable work_arrived_;
  std::deque<Worker> workers_;
  size_t idle_workers_ = 0;
  bool stopping_ = false;
  FairQueue queue_;
  std::array<SpeedGauge, kTaskLengths> speeds_;
  SchedulerStats totals_;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_SCHEDULER_SCHEDULER_H_
