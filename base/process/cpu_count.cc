#include "base/process/cpu_count.h"

#include <sched.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/process/cgroup.h"

namespace isokex {
namespace {

int CpusInAffinityMask() {
  std::array<cpu_set_t, 8> mask = {};  // The kernel's limit of 8,192 CPUs.
  if (sched_getaffinity(0, sizeof(mask), mask.data()) != 0) return 1;
  return CPU_COUNT_S(sizeof(mask), mask.data());
}

}  // namespace

int UsableCpus(const std::string& root) {
  const double cpus = CpusInAffinityMask();
  return static_cast<int>(
      std::ceil(std::min(cpus, CgroupCpuQuota(root).value_or(cpus))));
}

}  // namespace isokex
