// A worker computes with a GroupRunner, which wraps the core's Executor. Tests
// put their own in its place.

#ifndef ISOKEX_SERVICE_SCHEDULER_GROUP_RUNNER_H_
#define ISOKEX_SERVICE_SCHEDULER_GROUP_RUNNER_H_

#include <cstddef>
#include <memory>
#include <span>

#include "absl/status/statusor.h"
#include "core/engine/executor.h"
#include "core/suite.h"
#include "service/scheduler/job.h"

namespace isokex {

class GroupRunner {
 public:
  virtual ~GroupRunner() = default;
  virtual size_t PassSize(const CheckedRequest& request) const = 0;
  // Only long tasks have a pacer, whose Pause may call this again without one.
  virtual RunStats RunGroup(std::span<const Executor::Item> group,
                            Pacer* pacer) = 0;
  // Its passes are timed by this clock.
  virtual Clock::time_point Now() const { return Clock::now(); }
};

// Fails if this CPU lacks the back end.
absl::StatusOr<std::unique_ptr<GroupRunner>> CreateGroupRunner(
    const EngineOptions& options = {});

}  // namespace isokex

#endif  // ISOKEX_SERVICE_SCHEDULER_GROUP_RUNNER_H_
