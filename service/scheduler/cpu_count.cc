#include "service/scheduler/cpu_count.h"

#include <sched.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "service/base/text_file.h"

namespace isokex {
namespace {

std::string ReadOrEmpty(const std::string& path) {
  const absl::StatusOr<SecretBytes> content = ReadSmallFile(path);
  return content.ok() ? std::string(AsString(*content)) : "";
}

// No quota reads "max" in v2 and -1 in v1.
std::optional<double> QuotaIn(const std::string& folder, bool version2) {
  const std::string text =
      version2 ? ReadOrEmpty(folder + "/cpu.max")
               : absl::StrCat(ReadOrEmpty(folder + "/cpu.cfs_quota_us"), " ",
                              ReadOrEmpty(folder + "/cpu.cfs_period_us"));
  const std::vector<std::string_view> words = absl::StrSplit(text, ' ');
  double quota = 0;
  double period = 0;
  if (words.size() != 2 || !absl::SimpleAtod(words[0], &quota) ||
      !absl::SimpleAtod(words[1], &period) || quota <= 0 || period <= 0) {
    return std::nullopt;
  }
  return quota / period;
}

int CpusInAffinityMask() {
  std::array<cpu_set_t, 8> mask = {};  // The kernel's limit of 8,192 CPUs.
  if (sched_getaffinity(0, sizeof(mask), mask.data()) != 0) return 1;
  return CPU_COUNT_S(sizeof(mask), mask.data());
}

}  // namespace

std::optional<double> CgroupCpuQuota(const std::string& root) {
  std::optional<double> tightest;
  const std::string memberships = ReadOrEmpty(root + "/proc/self/cgroup");
  const auto lines = SignificantLines(memberships);
  if (!lines.ok()) return std::nullopt;
  for (const Line& line : *lines) {
    // "<id>:<controllers>:<path>", where v2 names no controllers.
    const std::vector<std::string_view> parts =
        absl::StrSplit(line.text, absl::MaxSplits(':', 2));
    if (parts.size() != 3 || !parts[2].starts_with('/')) continue;
    const bool version2 = parts[1].empty();
    const std::vector<std::string_view> controllers =
        absl::StrSplit(parts[1], ',');
    if (!version2 && std::ranges::count(controllers, "cpu") == 0) continue;

    // A container may see its own cgroup at the top of the mount, so every
    // ancestor is tried, whether or not the ones below it exist.
    const std::string mount =
        absl::StrCat(root, "/sys/fs/cgroup", version2 ? "" : "/cpu");
    for (std::string_view path = parts[2];;
         path = path.substr(0, path.rfind('/'))) {
      if (const auto quota = QuotaIn(absl::StrCat(mount, path), version2)) {
        tightest = std::min(*quota, tightest.value_or(*quota));
      }
      if (path.empty()) break;
    }
  }
  return tightest;
}

int UsableCpus(const std::string& root) {
  const double cpus = CpusInAffinityMask();
  return static_cast<int>(
      std::ceil(std::min(cpus, CgroupCpuQuota(root).value_or(cpus))));
}

}  // namespace isokex
