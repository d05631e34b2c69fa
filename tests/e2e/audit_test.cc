// The audit log, on real servers.

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <future>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/e2e/support/audit_lines.h"
#include "tests/e2e/support/known_callers.h"
#include "tests/e2e/support/server_process.h"
#include "tests/service/support/matchers.h"

namespace isokex::test {
namespace {

using ::testing::SizeIs;
using Json = nlohmann::json;

class AuditTest : public KnownCallersTest {
 protected:
  std::vector<Json> Lines() const { return ReadAuditLines(path_); }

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
  const auto pair = a.Run(Generate(kXWing), traced).generate_key_pair();
  ASSERT_THAT(Lines(), SizeIs(1));
  const auto sealed = a.Run(Seal(kXWing, kNoRole, pair.private_key()))
                          .seal_private_key()
                          .private_key();
  v1::BatchRequest batch;
  for (const v1::Operation& operation :
       {Encapsulate(kXWing, pair.public_key()), Derive(kXWing, kNoRole, sealed),
        Decapsulate(kXWing, sealed, "short"),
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
                  .Run(Repeat(Encapsulate(kXWing, ""), 100)),
              Succeeds());
  Client stranger(server.address(), As("c.test"));
  for (int i = 0; i < 200; ++i) stranger.Run(Generate(kXWing));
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
      a.Run(Generate(kXWing)).generate_key_pair().public_key();
  std::filesystem::rename(path_, path_ + ".1");
  EXPECT_THAT(a.Run(Generate(kXWing)), Succeeds());
  EXPECT_THAT(Lines(), SizeIs(1));

  folder_.Link("audit.log", "/dev/full");
  EXPECT_THAT(a.Run(Generate(kXWing)), IsRefused(Reason::kAuditUnavailable));
  EXPECT_THAT(a.Run(Repeat(Generate(kXWing), 2)),
              IsRefused(Reason::kAuditUnavailable));
  EXPECT_THAT(a.Run(Encapsulate(kXWing, public_key)), Succeeds());
  EXPECT_EQ(server.Metrics().Sum("isokex_audit_log_healthy"), 0);
  std::filesystem::remove(path_);
  EXPECT_TRUE(server.EventuallyCounts(1, "isokex_audit_log_healthy"));
  EXPECT_THAT(a.Run(Generate(kXWing)), Succeeds());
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
    return !a.Run(Generate(kXWing)).has_failure();
  }));
  close(reader);
}

TEST_F(AuditTest, ATornLineSpoilsNoOther) {
  folder_.Write("audit.log", R"({"time":"20)");
  const ServerProcess server(flags_);
  Client a(server.address(), As("a.test"));
  ASSERT_THAT(a.Run(Generate(kXWing)), Succeeds());
  rlimit size = {};
  ASSERT_EQ(prlimit(server.pid(), RLIMIT_FSIZE, nullptr, &size), 0);
  const rlimit nearly_full = {10'000, size.rlim_max};
  ASSERT_EQ(prlimit(server.pid(), RLIMIT_FSIZE, &nearly_full, nullptr), 0);
  EXPECT_THAT(a.Run(Repeat(Generate(kXWing), 100)),
              IsRefused(Reason::kAuditUnavailable));
  ASSERT_THAT(a.Run(Generate(kXWing)), Succeeds());

  const std::vector<std::string> lines =
      absl::StrSplit(ReadWholeFile(path_), '\n');
  ASSERT_THAT(lines, SizeIs(5));
  EXPECT_EQ(lines[0], R"({"time":"20)");
  EXPECT_THAT((std::vector{Json::parse(lines[1])["outcome"],
                           Json::parse(lines[2])["outcome"],
                           Json::parse(lines[3])["outcome"]}),
              ::testing::UnorderedElementsAre("OK", "OK", "AUDIT_UNAVAILABLE"));
}

std::string ReadUntilClosed(int descriptor) {
  std::string text;
  char part[512];
  for (ssize_t size = 0; (size = read(descriptor, part, sizeof part)) > 0;) {
    text.append(part, size);
  }
  close(descriptor);
  return text;
}

TEST_F(AuditTest, AKilledServerLeavesWholeLinesInAPipe) {
  ASSERT_EQ(mkfifo(path_.c_str(), 0600), 0);
  const int reader = open(path_.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  ServerProcess server(flags_);
  Client a(server.address(), As("a.test"));
  const auto call = a.Start(Repeat(Generate(v1::SUITE_X25519), 1024));
  ASSERT_TRUE(Eventually([&] {
    int unread = 0;
    return ioctl(reader, FIONREAD, &unread) == 0 && unread > 0;
  }));
  server.Signal(SIGKILL);
  server.ExitCode();
  EXPECT_THAT(ReadUntilClosed(reader), ::testing::EndsWith("}\n"));
}

// Makes the server write audit lines and log lines at the same time, and checks
// that `output`, which it calls once the server has exited, has each one whole.
void ExpectWholeLines(ServerProcess& server, const std::string& address,
                      const std::function<std::string()>& output) {
  constexpr int kBatches = 10;
  ASSERT_TRUE(
      Eventually([&] { return Client(address).Health() == "SERVING"; }));
  Client client(address);
  std::vector<std::unique_ptr<PendingCall>> calls(kBatches);
  for (auto& call : calls)
    call = client.Start(Repeat(Generate(v1::SUITE_X25519), 256));
  for (const auto& call : calls) ASSERT_THAT(call->Wait(), Succeeds());
  server.Signal(SIGTERM);
  ASSERT_EQ(server.ExitCode(), 0);
  int audited = 0;
  int logged = 0;
  const std::string text = output();
  for (const std::string_view line :
       absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    ASSERT_TRUE(Json::accept(line)) << line;
    const Json parsed = Json::parse(line);
    if (parsed.contains("outcome")) ++audited;
    if (parsed.contains("method")) ++logged;
  }
  EXPECT_EQ(audited, kBatches * 256);
  EXPECT_EQ(logged, kBatches);
}

TEST_F(AuditTest, LogLinesStayOutOfAuditLinesInOnePipeOrFile) {
  const std::string address = "unix:" + folder_.PathOf("socket");
  const auto flags = [&](const std::string& path) {
    return std::vector<std::string>{
        "--listen=" + address, "--audit_log=" + path, "--log_format=json",
        "--log_level=debug", "--max_queue_ms=60000"};
  };
  {
    int ends[2];
    ASSERT_EQ(pipe2(ends, O_CLOEXEC), 0);
    fcntl(ends[1], F_SETPIPE_SZ, 4096);
    // It outlives the server, whose end is what lets it finish.
    auto piped = std::async(std::launch::async, ReadUntilClosed, ends[0]);
    ServerProcess server(flags("/dev/stdout"), {.output = ends[1]});
    close(ends[1]);
    ExpectWholeLines(server, address, [&] { return piped.get(); });
  }
  // The second opens the file anew, and so has an offset of its own.
  for (const char* path : {"/dev/stdout", "/dev/stderr"}) {
    ServerProcess server(flags(path));
    ExpectWholeLines(server, address, [&] { return server.Output(); });
  }
}

TEST_F(AuditTest, WhoMayNotDecryptGetsOnlyDerivedSecretsOfASealedKey) {
  const ServerProcess server(Flags(
      R"({"name": "a", "certificates": ["a.test"]}, {"name": "b", "certificates": ["b.test"],
      "operations": ["GenerateKeyPair", "Decapsulate", "ComputeSharedSecret"]})",
      {"--audit_log=" + path_}));
  Client a(server.address(), As("a.test"));
  Client b(server.address(), As("b.test"));
  const auto derived = [](v1::Operation operation) {
    if (operation.has_decapsulate())
      operation.mutable_decapsulate()->mutable_derive();
    if (operation.has_compute_shared_secret())
      operation.mutable_compute_shared_secret()->mutable_derive();
    return operation;
  };
  // Returns a request for the raw secret of a key that the client has made.
  const auto secret_of = [&](Client& client, const v1::Operation& generate) {
    const v1::Suite suite = generate.generate_key_pair().suite();
    const auto pair = client.Run(generate).generate_key_pair();
    if (suite == v1::SUITE_X25519)
      return Agree(suite, kNoRole, pair.private_key(), pair.public_key());
    return Decapsulate(suite, pair.private_key(),
                       a.Run(Encapsulate(suite, pair.public_key()))
                           .encapsulate()
                           .ciphertext());
  };
  for (const v1::Suite suite : {kXWing, v1::SUITE_ML_KEM_768,
                                v1::SUITE_ML_KEM_1024, v1::SUITE_X25519}) {
    SCOPED_TRACE(v1::Suite_Name(suite));
    const v1::Operation raw_secret = secret_of(b, GenerateSealed(suite));
    EXPECT_THAT(b.Run(raw_secret),
                IsRefused(Reason::kOperationNotAllowed, "set derive"));
    EXPECT_EQ(Lines().back()["outcome"], "OPERATION_NOT_ALLOWED");
    EXPECT_EQ(Lines().back()["caller"], "b");
    EXPECT_THAT(b.Run(Repeat(raw_secret, 1)).value().results(0),
                IsRefused(Reason::kOperationNotAllowed));
    EXPECT_THAT(b.Run(derived(raw_secret)), Succeeds());
    EXPECT_THAT(b.Run(secret_of(b, Generate(suite))), Succeeds());
    EXPECT_THAT(a.Run(secret_of(a, GenerateSealed(suite))), Succeeds());
  }
  // SIKE has no Decrypt to get round.
  EXPECT_THAT(b.Run(secret_of(b, GenerateSealed(v1::SUITE_SIKE_P434))),
              Succeeds());
}

}  // namespace
}  // namespace isokex::test
