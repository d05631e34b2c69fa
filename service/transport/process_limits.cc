#include "service/transport/process_limits.h"

#include <sys/resource.h>

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "base/process/cgroup.h"
#include "service/telemetry/process_metrics.h"
#include "service/transport/memory_guard.h"

namespace isokex {
namespace {

// 64 for probes, 25 for the scrapes that are served or queued, and the rest for
// listeners, pollers and the files that reload.
constexpr size_t kReservedFiles = 128;

}  // namespace

ProcessLimits ProcessLimits::OfThisProcess() {
  rlimit files = {RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_NOFILE, &files);
  return {files.rlim_cur - std::min<size_t>(files.rlim_cur, OpenFiles()),
          CgroupMemoryLimit().value_or(SIZE_MAX)};
}

std::vector<std::string> FitOptions(const ProcessLimits& limits,
                                    Options& options) {
  std::vector<std::string> changes;
  const auto lower = [&](std::string_view flag, int& value, size_t room,
                         std::string_view cause) {
    room = std::max<size_t>(room, 1);
    if (room >= static_cast<size_t>(value)) return;
    changes.push_back(
        absl::StrCat(cause, " lowers ", flag, " from ", value, " to ", room));
    value = static_cast<int>(room);
  };
  // A very low limit is shared, so that callers still get connections.
  const size_t reserved = std::min(kReservedFiles, limits.unused_files * 3 / 4);
  lower("--max_connections", options.max_connections,
        limits.unused_files - reserved, "the limit on open files (ulimit -Hn)");

  const size_t quarter = limits.memory_bytes / 4;
  const std::string memory = absl::StrCat("the cgroup's memory limit of ",
                                          limits.memory_bytes >> 20, " MiB");
  lower("--max_connections", options.max_connections,
        quarter / MemoryGuard::kConnectionBytes, memory);
  lower("--max_queue_mib", options.max_queue_mib, quarter >> 20, memory);
  return changes;
}

}  // namespace isokex
