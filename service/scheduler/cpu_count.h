// How many CPUs this process may really use, which in a container is not how
// many the host has.

#ifndef ISOKEX_SERVICE_SCHEDULER_CPU_COUNT_H_
#define ISOKEX_SERVICE_SCHEDULER_CPU_COUNT_H_

#include <optional>
#include <string>

namespace isokex {

// The tightest CPU quota of this process's cgroup and its ancestors, v1 or v2.
// Reads /proc and /sys below `root`.
std::optional<double> CgroupCpuQuota(const std::string& root = "");

// The smaller of the affinity mask's size and the quota, rounded up.
int UsableCpus(const std::string& root = "");

}  // namespace isokex

#endif  // ISOKEX_SERVICE_SCHEDULER_CPU_COUNT_H_
