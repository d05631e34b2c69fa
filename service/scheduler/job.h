// What the scheduler is given: the operations of one call.

#ifndef ISOKEX_SERVICE_SCHEDULER_JOB_H_
#define ISOKEX_SERVICE_SCHEDULER_JOB_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "absl/status/status.h"
#include "core/engine/executor.h"

namespace isokex {

using Clock = std::chrono::steady_clock;

// Each has its own queue and bounds, so that neither can crowd out the other.
enum class CallClass : uint8_t { kSingle, kBatch };
inline constexpr size_t kCallClasses = 2;

struct Job;

// One operation's place in a queue.
struct Task {
  uint32_t lane_group() const { return item.request->lane_group(); }
  uint32_t estimated_micros() const { return item.request->estimated_micros(); }

  // The request, and the place for its response. Both belong to the call.
  Executor::Item item;

  // Set when the job has finished.
  bool computed = false;      // False if it was dropped.
  Clock::time_point started;  // When it left the queue.
  Clock::time_point finished;

  // The scheduler's own.
  Job* job = nullptr;
  uint64_t turn = 0;  // Tasks with lower turns are computed first.
};

struct Job {
  CallClass call_class = CallClass::kSingle;
  Clock::time_point deadline = Clock::time_point::max();
  std::vector<Task> tasks;
  // Called once, without any lock held. It may destroy the job.
  std::function<void()> on_finished;

  // Once the job has finished: why some tasks were not computed, or OK.
  absl::Status dropped;

  // The scheduler's own.
  uint64_t sequence = 0;
  size_t unfinished = 0;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_SCHEDULER_JOB_H_
