// This finds how many CPUs this process may really use, which in a container is
// not how many the host has.

#ifndef ISOKEX_BASE_PROCESS_CPU_COUNT_H_
#define ISOKEX_BASE_PROCESS_CPU_COUNT_H_

#include <string>

namespace isokex {

// Returns the smaller of the affinity mask's size and the cgroup's quota,
// rounded up. It reads /proc and /sys below `root`.
int UsableCpus(const std::string& root = "");

}  // namespace isokex

#endif  // ISOKEX_BASE_PROCESS_CPU_COUNT_H_
