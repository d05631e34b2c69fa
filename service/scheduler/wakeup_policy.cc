#include "service/scheduler/wakeup_policy.h"

#include <sched.h>

#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/strings/numbers.h"

namespace isokex {

WakeupPolicy::WakeupPolicy()
    : ours_to_change_(sched_getscheduler(0) == SCHED_OTHER) {}

void WakeupPolicy::SetOverloaded(bool overloaded) {
  if (!ours_to_change_ || std::exchange(overloaded_, overloaded) == overloaded)
    return;
  const sched_param no_priority = {};
  std::error_code error;
  for (std::filesystem::directory_iterator task("/proc/self/task", error), end;
       task != end; task.increment(error)) {
    if (pid_t id = 0; absl::SimpleAtoi(task->path().filename().native(), &id)) {
      sched_setscheduler(id, overloaded ? SCHED_BATCH : SCHED_OTHER,
                         &no_priority);
    }
  }
}

}  // namespace isokex
