// Files that change while they are in use. These tests also run under
// ThreadSanitizer.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <chrono>
#include <optional>
#include <set>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/files/file_watcher.h"
#include "core/suite.h"
#include "keys/sealed_key.h"
#include "operations/pipeline.h"
#include "proto/mapping/answers.h"
#include "service/reload/reloader.h"
#include "service/telemetry/metrics.h"
#include "tests/service/support/certificates.h"
#include "tests/service/support/matchers.h"
#include "tests/service/support/operations.h"
#include "tests/service/support/scratch_folder.h"

namespace isokex::test {
namespace {

TEST(FileWatcherTest, AppliesWhatHasSettledAndReportsEachOutcomeOnce) {
  const ScratchFolder folder;
  std::vector<std::string> applied;
  absl::Status verdict;
  FileWatcher watcher({folder.Write("file", "one")},
                      [&](const FileWatcher::Contents& contents) {
                        if (verdict.ok())
                          applied.emplace_back(AsString(contents[0]));
                        return verdict;
                      });
  ASSERT_THAT(watcher.LoadNow(), Succeeds());
  EXPECT_EQ(watcher.Poll(), std::nullopt);
  folder.Write("file", "tw");
  EXPECT_EQ(watcher.Poll(), std::nullopt);
  folder.Write("file", "two");
  EXPECT_EQ(watcher.Poll(), std::nullopt);
  EXPECT_EQ(watcher.Poll(), absl::OkStatus());

  verdict = absl::InvalidArgumentError("not valid yet");
  folder.Write("file", "three");
  watcher.Poll();
  EXPECT_EQ(watcher.Poll(), verdict);
  EXPECT_EQ(watcher.Poll(), std::nullopt);
  verdict = absl::OkStatus();
  EXPECT_EQ(watcher.Poll(), absl::OkStatus());

  folder.Link("file", "nowhere");
  watcher.Poll();
  EXPECT_THAT(watcher.Poll(), ::testing::Optional(FailsSaying("No such file")));
  EXPECT_EQ(watcher.Poll(), std::nullopt);
  EXPECT_THAT(applied, ::testing::ElementsAre("one", "two", "three"));
}

// A thread that reloads without a pause, until it is destroyed.
std::jthread KeepReloading(Reloader& reloader) {
  return std::jthread([&reloader](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      reloader.ReloadChangedFiles();
      std::this_thread::yield();
    }
  });
}

class KeyringReloadTest : public ::testing::Test {
 protected:
  static std::string IdOf(int generation) {
    return absl::StrCat("key", generation);
  }

  // The generation's key seals. Every keyring also holds the first key.
  std::string WriteKeyring(int generation) const {
    return folder_.Write("keyring",
                         KeyringLine(IdOf(generation)) +
                             (generation > 0 ? KeyringLine(IdOf(0)) : ""));
  }

  // Seals `key` anew, as a call would, and returns the sealed bytes.
  std::string Reseal(Executor& executor, const v1::PrivateKey& key) {
    const v1::Result result =
        Answer(pipeline_, executor, Seal(v1::SUITE_X_WING, kNoRole, key));
    EXPECT_THAT(result, Succeeds());
    const std::string& sealed =
        result.seal_private_key().private_key().sealed();
    metrics_.Record({.operation = "SealPrivateKey",
                     .sealed_with = SealingKeyIdOf(AsBytes(sealed))});
    return sealed;
  }

  const ScratchFolder folder_;
  Pipeline pipeline_;
  Metrics metrics_;
  Reloader reloader_{metrics_};
};

TEST_F(KeyringReloadTest, CallsSeeEachGoodKeyringInOrderAndNoBadOne) {
  constexpr int kGenerations = 30;
  ASSERT_THAT(reloader_.WatchKeyring(WriteKeyring(0), pipeline_), Succeeds());
  Executor first_executor = Executor::Create({}).value();
  const v1::PrivateKey stored =
      Sealed(Reseal(first_executor, Raw(std::string(32, 'k'))));

  // For each caller, the newest generation that has sealed for it.
  std::array<std::atomic<int>, 3> seen = {};
  std::vector<std::jthread> threads;
  threads.push_back(KeepReloading(reloader_));
  for (std::atomic<int>& newest : seen) {
    threads.emplace_back([&](const std::stop_token& stop) {
      Executor executor = Executor::Create({}).value();
      while (!stop.stop_requested()) {
        const std::string sealed = Reseal(executor, stored);
        const std::string id(SealingKeyIdOf(AsBytes(sealed)));
        // Relaxed, so that the test itself orders nothing among its threads.
        const int last = newest.load(std::memory_order_relaxed);
        EXPECT_THAT(id, ::testing::AnyOf(IdOf(last), IdOf(last + 1)));
        if (id != IdOf(last)) newest.store(last + 1, std::memory_order_relaxed);
        std::this_thread::yield();
      }
    });
  }

  for (int generation = 1; generation <= kGenerations; ++generation) {
    folder_.Write("keyring", KeyringLine("bad") + "half a line");
    std::this_thread::yield();
    WriteKeyring(generation);
    for (const std::atomic<int>& newest : seen) {
      while (newest.load(std::memory_order_relaxed) < generation) {
        std::this_thread::yield();
      }
    }
  }
}

TEST_F(KeyringReloadTest, ABadKeyringFailsTheStartAndLaterChangesNothing) {
  EXPECT_THAT(reloader_.WatchKeyring(folder_.Write("keyring", "x"), pipeline_),
              FailsSaying("--keyring="));
  ASSERT_THAT(reloader_.WatchKeyring(WriteKeyring(1), pipeline_), Succeeds());
  folder_.Write("keyring", KeyringLine("bad") + "half a line");
  for (int i = 0; i < 3; ++i) reloader_.ReloadChangedFiles();
  Executor executor = Executor::Create({}).value();
  EXPECT_EQ(
      SealingKeyIdOf(AsBytes(Reseal(executor, Raw(std::string(32, 'k'))))),
      IdOf(1));
}

TEST_F(KeyringReloadTest, ACommandIsRunAgainUnasked) {
  ASSERT_THAT(
      reloader_.WatchKeyringCommand("/bin/cat " + WriteKeyring(0), pipeline_,
                                    std::chrono::milliseconds(1)),
      Succeeds());
  const std::jthread reloading = KeepReloading(reloader_);
  Executor executor = Executor::Create({}).value();
  for (int generation = 1; generation <= 3; ++generation) {
    WriteKeyring(generation);
    while (SealingKeyIdOf(AsBytes(Reseal(
               executor, Raw(std::string(32, 'k'))))) != IdOf(generation)) {
      std::this_thread::yield();
    }
  }
}

TEST(TlsReloadTest, OnlyACertificateWithItsOwnKeyIsInstalled) {
  const Identity authority = MakeAuthority({"authority"});
  std::vector<Identity> identities(10);
  for (Identity& identity : identities) identity = Issue(authority, {"server"});
  const ScratchFolder folder;
  Metrics metrics;
  Reloader reloader(metrics);
  std::atomic<size_t> installed = 0;
  const auto install = [&](const TlsFiles& files) {
    const Identity& expected = identities.at(installed);
    EXPECT_EQ(files.certificate_chain, expected.certificate);
    EXPECT_TRUE(files.private_key == expected.key);
    ++installed;
    return absl::OkStatus();
  };
  ASSERT_THAT(
      reloader.WatchTls(folder.Write("cert", identities[0].certificate),
                        folder.Write("key", identities[0].key), "", install),
      Succeeds());

  // Between the two writes, the files on disk do not belong together.
  folder.Write("cert", identities[1].certificate);
  for (int i = 0; i < 3; ++i) reloader.ReloadChangedFiles();
  EXPECT_EQ(installed, 1);
  const std::jthread reloading = KeepReloading(reloader);
  for (size_t i = 1; i < identities.size(); ++i) {
    folder.Write("cert", identities[i].certificate);
    std::this_thread::yield();
    folder.Write("key", identities[i].key);
    while (installed <= i) std::this_thread::yield();
  }
}

}  // namespace
}  // namespace isokex::test
