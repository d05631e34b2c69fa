// The scheduler is given the operations of one call as a Job.

#ifndef ISOKEX_SERVICE_SCHEDULER_JOB_H_
#define ISOKEX_SERVICE_SCHEDULER_JOB_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "absl/status/status.h"
#include "core/engine/executor.h"
#include "service/scheduler/share.h"

namespace isokex {

using Clock = std::chrono::steady_clock;

// The core wipes the stack that it has used. A thread wipes this much of its
// own after the rest of a call's work: opening, deriving, sealing and replying.
inline constexpr size_t kCallStackBytes = size_t{64} << 10;

// Each class has its own queue and bounds, so that neither can crowd out the
// other.
enum class CallClass : uint8_t { kSingle, kBatch };
inline constexpr size_t kCallClasses = 2;

// A long task, such as a CTIDH action, pauses every few milliseconds for short
// ones. Those do not wait for it, so each length has its own bound too.
enum class TaskLength : uint8_t { kShort, kLong };
inline constexpr size_t kTaskLengths = 2;

struct Job;

// A task is one operation's place in a queue.
struct Task {
  uint32_t lane_group() const { return item.request->lane_group(); }
  uint32_t estimated_micros() const { return item.request->estimated_micros(); }

  // This points to the request and its response, which belong to the call.
  Executor::Item item;
  TaskLength length = TaskLength::kShort;  // A lane group has one.

  // These four are set when the job has finished.
  bool computed = false;      // It stays false for a dropped task.
  Clock::time_point started;  // The task left the queue then.
  Clock::time_point finished;
  double work_seconds = 0;  // This is its part of its pass's time.

  // Only the scheduler uses the rest.
  Job* job = nullptr;
  uint64_t turn = 0;  // Tasks with lower turns are computed first.
};

struct Job {
  CallClass call_class = CallClass::kSingle;
  Share share;
  Clock::time_point deadline = Clock::time_point::max();
  std::vector<Task> tasks;
  // It is called once, without any lock held. It may destroy the job.
  std::function<void()> on_finished;

  // Once the job has finished, this is OK or says why tasks were dropped.
  absl::Status dropped;

  // Only the scheduler uses the rest.
  uint64_t sequence = 0;
  size_t unfinished = 0;
  absl::Status cancelled;  // This keeps what Cancel was given.
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_SCHEDULER_JOB_H_
