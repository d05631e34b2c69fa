// The audit log, on real servers.

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/e2e/support/known_callers.h"
#include "tests/e2e/support/server_process.h"
#include "tests/service/support/matchers.h"

namespace isokex::test {
namespace {

using ::testing::SizeIs;
using Json = nlohmann::json;
constexpr v1::Suite kSuite = v1::SUITE_X_WING;

class AuditTest : public KnownCallersTest {
 protected:
  std::vector<Json> Lines() const {
    std::vector<Json> lines;
    const std::string text = ReadWholeFile(path_);
    for (const std::string_view line :
         absl::StrSplit(text, '\n', absl::SkipEmpty()))
      lines.push_back(Json::parse(line));
    return lines;
  }

  const std::string path_ = folder_.PathOf("audit.log");
  const std::vector<std::string> flags_ =
      Flags(kTwoCallers, {"--audit_log=" + path_});
};

TEST_F(AuditTest, AKeyHasOneNameFromItsMakingOn) {
  const ServerProcess server(flags_);
  Client a(server.address(), As("a.test"));
  const CallOptions traced = {
      .headers = {{"x-request-id", "say \"hi\""},
                  {"traceparent",
                   "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"}}};
  const auto pair = a.Run(Generate(kSuite), traced).generate_key_pair();
  ASSERT_THAT(Lines(), SizeIs(1));
  const auto sealed = a.Run(Seal(kSuite, kNoRole, pair.private_key()))
                          .seal_private_key()
                          .private_key();
  v1::BatchRequest batch;
  for (const v1::Operation& operation :
       {Encapsulate(kSuite, pair.public_key()), Derive(kSuite, kNoRole, sealed),
        Decapsulate(kSuite, sealed, "short"),
        Derive(v1::SUITE_X25519, kNoRole, sealed)}) {
    *batch.add_operations() = operation;
  }
  ASSERT_THAT(a.Run(batch), Succeeds());

  const std::vector<Json> lines = Lines();
  ASSERT_THAT(lines, SizeIs(5));
  EXPECT_EQ(lines[0]["caller"], "a");
  EXPECT_EQ(lines[0]["suite"], "X_WING");
  EXPECT_EQ(lines[0]["request_id"], "say \"hi\"");
  EXPECT_EQ(lines[0]["trace_id"], "0af7651916cd43dd8448eb211c80319c");
  EXPECT_THAT(lines[0]["key"].get<std::string>(), SizeIs(64));
  const char* const outcomes[] = {"OK", "OK", "OK", "WRONG_LENGTH",
                                  "BAD_SEALED_KEY"};
  for (size_t i = 0; i < lines.size(); ++i) {
    EXPECT_EQ(lines[i]["outcome"], outcomes[i]);
    EXPECT_EQ(lines[i]["key"], i < 4 ? lines[0]["key"] : Json(""));
    EXPECT_EQ(lines[i]["sealing_key_id"], i == 0 ? "" : "first");
  }
}

TEST_F(AuditTest, EveryDenialHasALineAndStrangersASum) {
  ServerProcess server(flags_);
  ASSERT_THAT(Client(server.address(), As("b.test"))
                  .Run(Repeat(Encapsulate(kSuite, ""), 100)),
              Succeeds());
  Client stranger(server.address(), As("c.test"));
  for (int i = 0; i < 200; ++i) stranger.Run(Generate(kSuite));
  server.Signal(SIGTERM);
  ASSERT_EQ(server.ExitCode(), 0);
  int denials = 0, sums = 0, strangers = 0;
  for (const Json& line : Lines()) {
    ++(line["outcome"] == "OPERATION_NOT_ALLOWED" ? denials : sums);
    strangers += line.value("count", 0);
  }
  EXPECT_EQ(denials, 100);
  EXPECT_EQ(strangers, 200);
  EXPECT_LT(sums, 10);
}

TEST_F(AuditTest, ItFollowsRotationAndAFullDisk) {
  const ServerProcess server(flags_);
  Client a(server.address(), As("a.test"));
  const std::string public_key =
      a.Run(Generate(kSuite)).generate_key_pair().public_key();
  std::filesystem::rename(path_, path_ + ".1");
  EXPECT_THAT(a.Run(Generate(kSuite)), Succeeds());
  EXPECT_THAT(Lines(), SizeIs(1));

  folder_.Link("audit.log", "/dev/full");
  EXPECT_THAT(a.Run(Generate(kSuite)), IsRefused(Reason::kAuditUnavailable));
  EXPECT_THAT(a.Run(Repeat(Generate(kSuite), 2)),
              IsRefused(Reason::kAuditUnavailable));
  EXPECT_THAT(a.Run(Encapsulate(kSuite, public_key)), Succeeds());
  EXPECT_EQ(server.Metrics().Sum("isokex_audit_log_healthy"), 0);
  std::filesystem::remove(path_);
  EXPECT_TRUE(server.EventuallyCounts(1, "isokex_audit_log_healthy"));
  EXPECT_THAT(a.Run(Generate(kSuite)), Succeeds());
  EXPECT_EQ(Lines().front()["count"], 2);
}

TEST_F(AuditTest, AStalledReaderWithholdsResultsUntilItReads) {
  ASSERT_EQ(mkfifo(path_.c_str(), 0600), 0);
  const int reader = open(path_.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  const ServerProcess server(flags_);
  Client a(server.address(), As("a.test"));
  EXPECT_THAT(a.Run(Repeat(Generate(v1::SUITE_X25519), 1024)),
              IsRefused(Reason::kAuditUnavailable));
  EXPECT_TRUE(Eventually([&] {
    for (char drained[4096]; read(reader, drained, sizeof drained) > 0;) {
    }
    return !a.Run(Generate(kSuite)).has_failure();
  }));
  close(reader);
}

}  // namespace
}  // namespace isokex::test
