#include "service/transport/process_limits.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <future>
#include <optional>
#include <utility>

#include "base/process/cgroup.h"
#include "service/telemetry/process_metrics.h"
#include "service/transport/memory_guard.h"
#include "tests/service/support/scratch_folder.h"

namespace isokex::test {
namespace {

using ::testing::ElementsAre;

constexpr size_t kMib = size_t{1} << 20;

TEST(CgroupTest, TheTightestMemoryLimitCountsInBothVersions) {
  const ScratchFolder root;
  root.Write("proc/self/cgroup", "0::/pods/ours\n");
  root.Write("sys/fs/cgroup/pods/ours/memory.max", "max\n");
  EXPECT_EQ(CgroupMemoryLimit(root.path()), std::nullopt);
  root.Write("sys/fs/cgroup/pods/ours/memory.max", "536870912\n");
  EXPECT_EQ(CgroupMemoryLimit(root.path()), 512 * kMib);
  root.Write("sys/fs/cgroup/pods/memory.max", "268435456\n");
  EXPECT_EQ(CgroupMemoryLimit(root.path()), 256 * kMib);

  root.Write("proc/self/cgroup", "4:memory:/docker/abc\n0::/\n");
  const char* const file = "sys/fs/cgroup/memory/memory.limit_in_bytes";
  root.Write(file, "9223372036854771712\n");
  EXPECT_EQ(CgroupMemoryLimit(root.path()), std::nullopt);
  root.Write(file, "134217728\n");
  EXPECT_EQ(CgroupMemoryLimit(root.path()), 128 * kMib);
}

TEST(FitOptionsTest, OnlyWhatDoesNotFitIsLowered) {
  Options options;
  options.max_connections = 1024;
  options.max_queue_mib = 64;
  EXPECT_THAT(FitOptions({SIZE_MAX, SIZE_MAX}, options), ElementsAre());
  EXPECT_THAT(FitOptions({1152, 512 * kMib}, options), ElementsAre());
  EXPECT_THAT(FitOptions({SIZE_MAX, 128 * kMib}, options),
              ElementsAre("the cgroup's memory limit of 128 MiB lowers "
                          "--max_connections from 1024 to 256",
                          "the cgroup's memory limit of 128 MiB lowers "
                          "--max_queue_mib from 64 to 32"));
  EXPECT_EQ(options.max_queue_mib, 32);
  for (const auto& [files, connections] :
       {std::pair<size_t, int>{300, 172}, {60, 15}, {0, 1}}) {
    FitOptions({files, SIZE_MAX}, options);
    EXPECT_EQ(options.max_connections, connections);
  }
}

// Whether memory is short and whether it is exhausted, at the first
// measurement.
std::pair<bool, bool> Measure(MemoryGuard::Marks marks) {
  std::promise<bool> exhausted;
  const MemoryGuard guard(marks, [&, first = true](bool is) mutable {
    if (std::exchange(first, false)) exhausted.set_value(is);
  });
  const bool is_exhausted = exhausted.get_future().get();
  return {guard.is_short(), is_exhausted};
}

TEST(MemoryGuardTest, TheLimitOfTheProcessLowersBothMarks) {
  constexpr size_t kFar = size_t{1} << 40;
  Measure({kFar, kFar, SIZE_MAX});  // So that its own memory is counted below.
  const size_t resident = ResidentBytes();
  EXPECT_EQ(Measure({kFar, kFar, resident * 3}), std::pair(false, false));
  EXPECT_EQ(Measure({kFar, kFar, resident * 7 / 4}), std::pair(true, false));
  EXPECT_EQ(Measure({kFar, kFar, resident}), std::pair(true, true));
}

TEST(MemoryGuardTest, ConnectionsAreCountedWhenNoDescriptorIsLeft) {
  const size_t before = OpenFiles();
  rlimit files = {};
  ASSERT_EQ(getrlimit(RLIMIT_NOFILE, &files), 0);
  const int extra = dup(STDERR_FILENO);
  const rlimit none = {0, files.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &none), 0);
  const size_t after = OpenFiles();
  ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &files), 0);
  close(extra);
  EXPECT_EQ(after, before + 1);
}

}  // namespace
}  // namespace isokex::test
