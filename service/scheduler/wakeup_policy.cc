#include "service/scheduler/wakeup_policy.h"

#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>
#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/strings/numbers.h"

namespace isokex {
namespace {

// Linux before 6.12 ignores it, and keeps its own few milliseconds.
constexpr uint64_t kOverloadedSliceNanos = 30'000'000;

// The kernel's sched_attr, which glibc declares only since 2.41.
struct SchedulingAttributes {
  uint32_t size = sizeof(SchedulingAttributes);
  uint32_t policy = SCHED_OTHER;
  uint64_t flags = 0;
  int32_t nice = 0;
  uint32_t priority = 0;
  uint64_t slice_nanos = 0;  // 0 for the default.
  uint64_t deadline = 0;
  uint64_t period = 0;
};

void SetPolicy(pid_t thread, bool overloaded) {
  SchedulingAttributes attributes = {.nice = getpriority(PRIO_PROCESS, thread)};
  if (overloaded) {
    attributes.policy = SCHED_BATCH;
    attributes.slice_nanos = kOverloadedSliceNanos;
  }
  syscall(SYS_sched_setattr, thread, &attributes, 0);
}

}  // namespace

WakeupPolicy::WakeupPolicy()
    : ours_to_change_(sched_getscheduler(0) == SCHED_OTHER) {}

void WakeupPolicy::SetOverloaded(bool overloaded) {
  if (!ours_to_change_ || std::exchange(overloaded_, overloaded) == overloaded)
    return;
  std::error_code error;
  for (std::filesystem::directory_iterator task("/proc/self/task", error), end;
       task != end; task.increment(error)) {
    if (pid_t id = 0; absl::SimpleAtoi(task->path().filename().native(), &id)) {
      SetPolicy(id, overloaded);
    }
  }
}

}  // namespace isokex
