// The audit log on real files, with the calls that sync them under the test's
// control.

#include "service/audit/audit_log.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <functional>
#include <future>
#include <iterator>
#include <string>
#include <vector>

#include "service/audit/audit_file.h"
#include "service/telemetry/log.h"
#include "tests/service/support/matchers.h"
#include "tests/service/support/scratch_folder.h"

namespace isokex::test {
namespace {

// If it is set, this takes the place of a sync, and says whether that succeeds.
std::function<bool(const struct stat&)> on_sync;

int WatchedSync(int descriptor, int (*sync)(int)) {
  struct stat file = {};
  if (!on_sync || fstat(descriptor, &file) != 0) return sync(descriptor);
  if (on_sync(file)) return 0;
  errno = EIO;
  return -1;
}

}  // namespace

// The linker chooses these names.
// NOLINTBEGIN(clang-diagnostic-reserved-identifier)
extern "C" {
int __real_fsync(int descriptor);
int __real_fdatasync(int descriptor);
int __wrap_fsync(int descriptor) {
  return WatchedSync(descriptor, __real_fsync);
}
int __wrap_fdatasync(int descriptor) {
  return WatchedSync(descriptor, __real_fdatasync);
}
}
// NOLINTEND(clang-diagnostic-reserved-identifier)

namespace {

class AuditFileTest : public ::testing::Test {
 protected:
  ~AuditFileTest() override { on_sync = nullptr; }

  std::string Content() const {
    std::ifstream file(path_);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  const ScratchFolder folder_;
  const std::string path_ = folder_.PathOf("audit.log");
};

TEST_F(AuditFileTest, ALineNeverJoinsATornOne) {
  on_sync = [](const struct stat&) { return true; };
  folder_.Write("audit.log", "one\ntw");
  ASSERT_THAT(AuditFile(path_).Append("three\n"), Succeeds());
  AuditFile restarted(path_);
  ASSERT_THAT(restarted.Append("four\n"), Succeeds());
  std::ofstream(path_, std::ios::app) << "another wri";
  ASSERT_THAT(restarted.Append("five\n"), Succeeds());
  EXPECT_EQ(Content(), "one\ntw\nthree\nfour\nanother wri\nfive\n");
}

TEST_F(AuditFileTest, EachWriteIsSyncedAndSoIsANewFilesFolder) {
  std::vector<std::string> synced;
  on_sync = [&](const struct stat& file) {
    synced.push_back(S_ISDIR(file.st_mode) ? "folder" : Content());
    return true;
  };
  AuditFile file(path_);
  ASSERT_THAT(file.Append("a\n"), Succeeds());
  ASSERT_THAT(file.Append("b\n"), Succeeds());
  std::filesystem::remove(path_);
  ASSERT_THAT(file.Append("c\n"), Succeeds());
  EXPECT_THAT(synced, ::testing::ElementsAre("folder", "a\n", "a\nb\n",
                                             "folder", "c\n"));
}

TEST_F(AuditFileTest, LinesThatCannotBeSyncedAreTakenBack) {
  bool disk_works = false;
  on_sync = [&](const struct stat&) { return disk_works; };
  AuditFile file(path_);
  EXPECT_THAT(file.Append("lost\n"), FailsSaying("folder"));
  disk_works = true;
  ASSERT_THAT(file.Append("a\n"), Succeeds());
  disk_works = false;
  EXPECT_THAT(file.Append("lost\n"), FailsSaying("synced"));
  disk_works = true;
  ASSERT_THAT(file.Append("b\n"), Succeeds());
  EXPECT_EQ(Content(), "a\nb\n");
}

TEST_F(AuditFileTest, CallsWaitForASyncShareOneAndFailWithIt) {
  folder_.Write("audit.log", "earlier\n");
  std::promise<void> syncing;
  std::promise<void> release;
  int syncs = 0;
  on_sync = [&](const struct stat&) {
    if (++syncs == 1) {
      syncing.set_value();
      release.get_future().wait();
    }
    return syncs != 2;
  };
  // For each call, this has the number of syncs by its end, and its outcome.
  using Outcome = std::pair<int, Reason>;
  std::vector<Outcome> outcomes;
  const auto log = *AuditLog::Open(path_, {.patience = std::chrono::hours(1)});
  const auto call = [&] {
    AuditLines lines({.time = absl::UnixEpoch()});
    lines.Add({.outcome = "OK"});
    log->Append(lines, [&](const absl::Status& status) {
      outcomes.emplace_back(syncs, ReasonOf(status));
    });
  };
  call();
  syncing.get_future().wait();
  call();
  call();
  release.set_value();
  log->Close();
  EXPECT_THAT(outcomes,
              ::testing::ElementsAre(Outcome(1, Reason::kUnspecified),
                                     Outcome(2, Reason::kAuditUnavailable),
                                     Outcome(2, Reason::kAuditUnavailable)));
}

TEST(QuoteAsJsonTest, TextStaysTextAndNothingElseGetsThrough) {
  EXPECT_EQ(QuoteAsJson("a\"\\\n\x1b\x7f"), R"("a\"\\\n\u001b\u007f")");
  EXPECT_EQ(QuoteAsJson("caf\xC3\xA9 \xFF"), R"("caf\u00e9 \ufffd")");
  const std::string start(kMaxLogValueBytes - 1, 'x');
  EXPECT_EQ(QuoteAsJson(start + "\xC3\xA9"), '"' + start + R"(\ufffd...")");
}

}  // namespace
}  // namespace isokex::test
