// These functions return the limits that a container or a service manager has
// set for this process. Each is the tightest of its cgroup and that cgroup's
// ancestors, in v1 or v2, and is read from /proc and /sys below `root`.

#ifndef ISOKEX_BASE_PROCESS_CGROUP_H_
#define ISOKEX_BASE_PROCESS_CGROUP_H_

#include <cstddef>
#include <optional>
#include <string>

namespace isokex {

// Returns the quota in CPUs.
std::optional<double> CgroupCpuQuota(const std::string& root = "");

// Returns the limit in bytes.
std::optional<size_t> CgroupMemoryLimit(const std::string& root = "");

}  // namespace isokex

#endif  // ISOKEX_BASE_PROCESS_CGROUP_H_
