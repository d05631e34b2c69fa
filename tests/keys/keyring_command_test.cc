#include "keys/keyring_command.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <filesystem>
#include <string>
#include <thread>

#include "absl/strings/str_cat.h"
#include "keys/open_keyring.h"
#include "tests/service/support/matchers.h"
#include "tests/service/support/operations.h"
#include "tests/service/support/scratch_folder.h"

namespace isokex::test {
namespace {

using std::chrono_literals::operator""ms;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::Not;
using enum KeyringSource::Polling;

absl::StatusOr<std::string> OutputOf(
    const std::string& command, std::chrono::milliseconds limit = 20000ms) {
  const auto output =
      OtherProgram::Parse(command)->Output(100 << 10, limit, {false});
  if (!output.ok()) return output.status();
  return std::string(AsString(*output));
}

TEST(OtherProgramTest, SplitsWordsAsAShellWould) {
  EXPECT_THAT(
      OtherProgram::Parse(R"( a  'b "c' "d \" \e" f\ g '' h'$|'i *)")->words(),
      ElementsAre("a", "b \"c", "d \" \\e", "f g", "", "h$|i", "*"));
}

TEST(OtherProgramTest, RefusesWhatOnlyAShellWouldUnderstand) {
  for (const char* command : {"a | b", "a;b", "a $HOME", "a >b", "a `b`"})
    EXPECT_THAT(OtherProgram::Parse(command), FailsSaying("without a shell"));
  EXPECT_THAT(OtherProgram::Parse("a 'b"), FailsSaying("not closed"));
  EXPECT_THAT(OtherProgram::Parse(" "), FailsSaying("no program"));
}

TEST(OtherProgramTest, ReadsMoreThanAPipeHoldsUpToTheLimit) {
  EXPECT_EQ(*OutputOf("head -c 102400 /dev/zero"), std::string(102400, 0));
  EXPECT_THAT(OutputOf("head -c 102401 /dev/zero"), FailsSaying("100 KiB"));
  EXPECT_THAT(OutputOf("yes"), FailsSaying("100 KiB"));
}

TEST(OtherProgramTest, SaysHowItFailed) {
  EXPECT_THAT(OutputOf("no-such-program"), FailsSaying("No such file"));
  EXPECT_THAT(OutputOf("sh -c 'exit 3'"), FailsSaying("exited with 3"));
  EXPECT_THAT(OutputOf("sh -c 'kill -9 $$'"), FailsSaying("signal 9"));
}

TEST(OtherProgramTest, GivesItNoInputAndNoOtherDescriptor) {
  const int leaky = dup2(STDERR_FILENO, 77);
  EXPECT_EQ(*OutputOf("sh -c 'cat; test -e /dev/fd/77 || echo closed'"),
            "closed\n");
  close(leaky);
}

TEST(OtherProgramTest, DoesNotWaitForAnAgentThatKeepsThePipe) {
  const ScratchFolder folder;
  const std::string alive = folder.Write("alive", "");
  EXPECT_EQ(*OutputOf(absl::StrCat("sh -c 'while test -e ", alive,
                                   "; do sleep 0.05; done & echo done'")),
            "done\n");
}

TEST(OtherProgramTest, KillsItsChildrenAtTheTimeLimit) {
  const ScratchFolder folder;
  const std::string sign = folder.PathOf("sign");
  EXPECT_THAT(OutputOf(absl::StrCat("sh -c 'while :; do : >", sign,
                                    "; sleep 0.02; done & wait'"),
                       300ms),
              FailsSaying("within 0.3 seconds"));
  std::this_thread::sleep_for(50ms);
  std::filesystem::remove(sign);
  std::this_thread::sleep_for(200ms);
  EXPECT_FALSE(std::filesystem::exists(sign));
}

class KeyringCommandTest : public ::testing::Test {
 protected:
  ScratchFolder folder_;
  const std::string command_ = "cat " + folder_.Write("ring", KeyringLine("a"));
};

TEST_F(KeyringCommandTest, AFailureKeepsTheOldKeyringAndQuotesNothing) {
  const auto source = *KeyringCommand::Open(command_, kByOwner, 0ms);
  folder_.Write("ring", KeyringLine("b"));
  EXPECT_EQ(source->Current()->current().id, "a");
  EXPECT_THAT(source->Refresh(), Succeeds());
  folder_.Write("ring", "hunter2 hunter2\n");
  EXPECT_THAT(source->Refresh(), AllOf(FailsSaying("no keyring: line 1"),
                                       Not(FailsSaying("hunter2"))));
  std::filesystem::remove(folder_.PathOf("ring"));
  EXPECT_THAT(source->Refresh(), FailsSaying("exited with 1"));
  EXPECT_EQ(source->Current()->current().id, "b");
}

TEST_F(KeyringCommandTest, AUseRunsItAgainOnlyAfterTheInterval) {
  const auto eager = *KeyringCommand::Open(command_, kOnUse, 0ms);
  const auto usual = *OpenKeyring("", command_);
  folder_.Write("ring", KeyringLine("b"));
  EXPECT_EQ(eager->Current()->current().id, "b");
  EXPECT_EQ(usual->Current()->current().id, "a");
}

TEST_F(KeyringCommandTest, TheOutputOfAFailedRunIsNotUsed) {
  EXPECT_THAT(OpenKeyring("", absl::StrCat("sh -c '", command_, "; exit 1'")),
              FailsSaying("exited with 1"));
  EXPECT_THAT(OpenKeyring("ring", command_), FailsSaying("not both"));
}

TEST_F(KeyringCommandTest, CancelEndsARun) {
  const std::string script = folder_.Write("script", command_);
  const auto source = *KeyringCommand::Open("sh " + script, kByOwner);
  folder_.Write("script", "sleep 60");
  const std::jthread other([&] { source->Cancel(); });
  EXPECT_THAT(source->Refresh(), HasCode(absl::StatusCode::kCancelled));
}

}  // namespace
}  // namespace isokex::test
