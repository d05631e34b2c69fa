#include "base/process/cgroup.h"

#include <algorithm>
#include <string_view>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/files/text_file.h"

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

// No limit reads "max" in v2, and nearly 2^63 in v1.
std::optional<double> MemoryLimitIn(const std::string& folder, bool version2) {
  const std::string text = ReadOrEmpty(
      folder + (version2 ? "/memory.max" : "/memory.limit_in_bytes"));
  double bytes = 0;
  if (!absl::SimpleAtod(text, &bytes)) return std::nullopt;
  return bytes > 0 && bytes < 0x1p62 ? std::optional(bytes) : std::nullopt;
}

std::optional<double> TightestLimit(
    const std::string& root, const std::string& controller,
    std::optional<double> (*limit_in)(const std::string&, bool)) {
  std::optional<double> tightest;
  const std::string memberships = ReadOrEmpty(root + "/proc/self/cgroup");
  const auto text = Text::Decode(AsBytes(memberships));
  if (!text.ok()) return std::nullopt;
  for (const Line& line : text->SignificantLines()) {
    // "<id>:<controllers>:<path>", where v2 names no controllers.
    const std::vector<std::string_view> parts =
        absl::StrSplit(line.text, absl::MaxSplits(':', 2));
    if (parts.size() != 3 || !parts[2].starts_with('/')) continue;
    const bool version2 = parts[1].empty();
    const std::vector<std::string_view> controllers =
        absl::StrSplit(parts[1], ',');
    if (!version2 && std::ranges::count(controllers, controller) == 0) continue;

    // A container may see its own cgroup at the top of the mount, so every
    // ancestor is tried, whether or not the ones below it exist.
    const std::string mount =
        absl::StrCat(root, "/sys/fs/cgroup", version2 ? "" : "/" + controller);
    for (std::string_view path = parts[2];;
         path = path.substr(0, path.rfind('/'))) {
      if (const auto limit = limit_in(absl::StrCat(mount, path), version2)) {
        tightest = std::min(*limit, tightest.value_or(*limit));
      }
      if (path.empty()) break;
    }
  }
  return tightest;
}

}  // namespace

std::optional<double> CgroupCpuQuota(const std::string& root) {
  return TightestLimit(root, "cpu", QuotaIn);
}

std::optional<size_t> CgroupMemoryLimit(const std::string& root) {
  return TightestLimit(root, "memory", MemoryLimitIn);
}

}  // namespace isokex
