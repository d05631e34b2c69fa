// The scheduler keeps checked requests in bounded queues, and computes them on
// a fixed pool of workers.
//
// The core can compute several like requests at once, one in each lane of a
// vector; a request's lane group says which are alike. So a worker takes the
// task whose turn it is, and with it others of that group that are already
// waiting, from any call. It never waits for more. Computing them is one pass.
// A long pass pauses for short ones, and ends early once nobody waits for it.
//
// Waking a worker costs nearly as much as a cheap call's whole computation. So
// the thread that submits such a call may compute it in an idle worker's place.

#ifndef ISOKEX_SERVICE_SCHEDULER_SCHEDULER_H_
#define ISOKEX_SERVICE_SCHEDULER_SCHEDULER_H_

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
#include "service/scheduler/computing_thread.h"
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
  uint64_t in_place = 0;  // A StandIn took this many calls from the queue.
  uint64_t dropped = 0;
  double busy_seconds = 0;
};

// It is thread-safe.
class Scheduler {
 public:
  class StandIn;

  // A call is cheap up to this estimate. It bounds how long a StandIn's thread
  // is kept from its other work.
  static constexpr uint32_t kCheapMicros = 250;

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
  //
  // If the job is a cheap single call, nothing else waits and a worker is idle,
  // it wakes no worker, and leaves the job to `stand_in` if there is one.
  absl::Status Submit(Job& job, StandIn* stand_in = nullptr);

  // Drops the job's waiting tasks with `why`. Those being computed finish,
  // except in a long pass that no other job waits for. It does nothing to a job
  // that was refused or has finished.
  void Cancel(Job& job, absl::Status why);

  SchedulerStats stats() const;

 private:
  class LongPassPacer;
  using Tasks = std::vector<Task*>;
  using Jobs = std::vector<Job*>;
  using Lock = std::unique_lock<std::mutex>;

  Scheduler(std::vector<std::unique_ptr<GroupRunner>> runners,
            std::chrono::milliseconds max_wait);
  void Work();
  // Computes the job that was left to a StandIn, if `compute` is true and that
  // is still possible. Otherwise it lets the workers have it.
  void EndStandIn(bool compute);

  // All that follow need mutex_. These two let go of it while they compute and
  // while they call the jobs back. The first needs a task and an idle runner.
  void RunNextPass(Lock& lock);
  void RunPass(GroupRunner& runner, Task& leader, Lock& lock);
  // These add to `finished` the jobs that they finish.
  Tasks TakePass(const GroupRunner& runner, Task& leader, Jobs& finished);
  void RecordPass(const Tasks& pass, const RunStats& stats, Jobs& finished);
  void Drop(Job& job, absl::Status why, Jobs& finished);
  // Divides a worker's time among the tasks of a pass.
  void Charge(const Tasks& pass, Clock::duration time);
  bool CanComputeInPlace() const;
  absl::Status CheckBacklog(CallClass call_class, TaskLength length,
                            const Share& share) const;
  // Returns how long all workers would take for these estimated microseconds.
  double WaitSeconds(TaskLength length, uint64_t micros) const;

  const std::chrono::milliseconds max_wait_;
  const size_t worker_count_;
  std::deque<ComputingThread> workers_;

  mutable std::mutex mutex_;  // It guards all that follows.
  std::condition_variable work_arrived_;
  // Whichever thread computes takes one of these, so there are never more
  // computations than workers.
  std::vector<std::unique_ptr<GroupRunner>> idle_runners_;
  // While this is true, the workers leave the only waiting job alone.
  bool left_to_stand_in_ = false;
  bool stopping_ = false;
  FairQueue queue_;
  std::array<SpeedGauge, kTaskLengths> speeds_;
  SchedulerStats totals_;
};

// With this, a thread offers to compute a job that it submits. Only that thread
// may use it, and it must have the stack of a ComputingThread.
class Scheduler::StandIn {
 public:
  explicit StandIn(Scheduler& scheduler) : scheduler_(scheduler) {}
  StandIn(const StandIn&) = delete;
  StandIn& operator=(const StandIn&) = delete;
  ~StandIn() { HandOver(); }

  // While this is true, a job waits in the queue and no worker has been woken
  // for it. The thread must call one of the next two before it blocks.
  bool has_job() const { return has_job_; }
  // Computes the job and calls it back. If other work has come meanwhile, or no
  // worker is idle any more, it hands the job over instead.
  void Compute();
  // Wakes a worker for the job.
  void HandOver();

 private:
  friend class Scheduler;

  Scheduler& scheduler_;
  bool has_job_ = false;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_SCHEDULER_SCHEDULER_H_
