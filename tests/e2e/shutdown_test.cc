#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <csignal>
#include <deque>
#include <string>
#include <thread>
#include <vector>

#include "tests/e2e/support/client.h"
#include "tests/e2e/support/server_process.h"
#include "tests/e2e/support/tcp_connection.h"
#include "tests/service/support/certificates.h"
#include "tests/service/support/matchers.h"
#include "tests/service/support/operations.h"
#include "tests/service/support/scratch_folder.h"

namespace isokex::test {
namespace {

TEST(ShutdownTest, AnIdleServerExitsCleanly) {
  for (const int signal : {SIGTERM, SIGINT}) {
    ServerProcess server({"--grace_seconds=3600"});
    Client client(server.address());
    ASSERT_EQ(client.Health(), "SERVING");
    server.Signal(signal);
    EXPECT_EQ(server.ExitCode(), 0);
    EXPECT_THAT(server.Output(), ::testing::EndsWith("stopped\n"));
  }
}

TEST(ShutdownTest, ADrainingServerIsUnhealthyButServesUntilASecondSignal) {
  ServerProcess server({"--drain_seconds=3600", "--probe_listen=127.0.0.1:0"});
  server.Signal(SIGTERM);
  ASSERT_TRUE(server.EventuallyLogs("draining"));
  Client client(server.address());
  EXPECT_EQ(client.Health(), "NOT_SERVING");
  EXPECT_EQ(client.Health("isokex.v1.KeyExchangeService"), "NOT_SERVING");
  EXPECT_EQ(Client(server.Setting("probe_listen")).Health(), "NOT_SERVING");
  EXPECT_THAT(client.Run(Generate(v1::SUITE_X_WING)), Succeeds());
  server.Signal(SIGTERM);
  EXPECT_EQ(server.ExitCode(), 0);
}

TEST(ShutdownTest, HealthWatchersHearOfTheDrain) {
  const ServerProcess server(
      {"--drain_seconds=3600", "--probe_listen=127.0.0.1:0"});
  Client client(server.address());
  Client probe(server.Setting("probe_listen"));
  // One that has left must not be written to.
  EXPECT_EQ(client.WatchHealth()->Next(), "SERVING");
  const std::array watches = {
      client.WatchHealth(), client.WatchHealth("isokex.v1.KeyExchangeService"),
      probe.WatchHealth()};
  for (const auto& watch : watches) EXPECT_EQ(watch->Next(), "SERVING");
  server.Signal(SIGTERM);
  for (const auto& watch : watches) EXPECT_EQ(watch->Next(), "NOT_SERVING");
  EXPECT_EQ(client.WatchHealth()->Next(), "NOT_SERVING");
}

TEST(ShutdownTest, TheDrainEndsByItself) {
  ServerProcess server({"--drain_seconds=1"});
  const absl::Time start = absl::Now();
  server.Signal(SIGTERM);
  EXPECT_EQ(server.ExitCode(), 0);
  EXPECT_GE(absl::Now() - start, absl::Seconds(1));
}

TEST(ShutdownTest, AcceptedCallsFinish) {
  ServerProcess server(
      {"--workers=1", "--backend=portable", "--grace_seconds=3600"});
  Client client(server.address());
  const auto call =
      client.Start(Repeat(Generate(v1::SUITE_SIDH_P751, v1::ROLE_BOB), 128));
  ASSERT_TRUE(server.EventuallyCounts(1, "isokex_batch_size_count"));
  server.Signal(SIGTERM);

  const RawReply reply = call->Wait();
  ASSERT_THAT(reply, Succeeds());
  v1::BatchResponse response;
  ASSERT_TRUE(response.ParseFromString(*reply));
  ASSERT_EQ(response.results_size(), 128);
  EXPECT_THAT(response.results(), ::testing::Each(Succeeds()));
  EXPECT_EQ(server.ExitCode(), 0);
}

TEST(ShutdownTest, NewCallsAreTurnedAwayWhileAnAcceptedOneKeepsTheServer) {
  ServerProcess server(
      {"--workers=1", "--backend=portable", "--grace_seconds=3600"});
  Client client(server.address());
  auto call =
      client.Start(Repeat(Generate(v1::SUITE_SIKE_P751_COMPRESSED), 1024));
  ASSERT_TRUE(server.EventuallyCounts(1, "isokex_batch_size_count"));
  server.Signal(SIGTERM);
  EXPECT_TRUE(Eventually(
      [&] { return Client(server.address()).Health() == "UNAVAILABLE"; }));
  EXPECT_FALSE(server.HasExited());
  call = nullptr;
  EXPECT_EQ(server.ExitCode(), 0);
}

TEST(ShutdownTest, WorkBeyondTheGracePeriodIsDropped) {
  ServerProcess server(
      {"--workers=1", "--backend=portable", "--grace_seconds=1"});
  Client client(server.address());
  const auto call =
      client.Start(Repeat(Generate(v1::SUITE_SIDH_P751, v1::ROLE_BOB), 1024));
  ASSERT_TRUE(server.EventuallyCounts(1, "isokex_batch_size_count"));
  server.Signal(SIGTERM);
  EXPECT_THAT(call->Wait(), HasCode(absl::StatusCode::kUnavailable));
  EXPECT_EQ(server.ExitCode(), 0);
}

TEST(ShutdownTest, ClientsThatHangOnDoNotKeepTheServer) {
  ServerProcess server({"--grace_seconds=1"});
  Client deaf(server.address(), {.small_window = true});
  const auto unread = deaf.StartAndHang(
      PathOf("Batch"),
      Repeat(Generate(v1::SUITE_X_WING), 1024).SerializeAsString());
  ASSERT_TRUE(
      server.EventuallyCounts(1024, "isokex_compute_duration_seconds_count"));
  const TcpConnection silent(server.address());
  const TcpConnection silent_scraper(server.Setting("metrics_listen"));
  server.Signal(SIGTERM);
  EXPECT_EQ(server.ExitCode(), 0);
}

TEST(ShutdownTest, WatchersAndUnsentRequestsDoNotUseUpTheGracePeriod) {
  ServerProcess server({"--grace_seconds=3600", "--probe_listen=127.0.0.1:0"});
  Client client(server.address());
  Client probe(server.Setting("probe_listen"));
  const auto unsent = client.StartWithoutRequest(PathOf("Batch"));
  const std::array watches = {client.WatchHealth(), probe.WatchHealth()};
  for (const auto& watch : watches) ASSERT_EQ(watch->Next(), "SERVING");
  server.Signal(SIGTERM);
  EXPECT_EQ(server.ExitCode(), 0);
  EXPECT_THAT(server.Output(), ::testing::EndsWith("stopped\n"));
}

// Stops the server while 64 callers call without a pause, each until it fails.
void ExpectOnlyUnavailable(ServerProcess& server,
                           const ClientOptions& options) {
  std::deque<Client> clients;
  for (int i = 0; i < 4; ++i) clients.emplace_back(server.address(), options);
  std::atomic<int> answered = 0;
  std::vector<std::jthread> callers(64);
  for (size_t i = 0; i < callers.size(); ++i) {
    callers[i] = std::jthread([&answered, &client = clients[i % 4]] {
      RawReply reply;
      while ((reply = client.Start(Generate(v1::SUITE_X_WING))->Wait()).ok()) {
        ++answered;
      }
      EXPECT_THAT(reply, HasCode(absl::StatusCode::kUnavailable));
    });
  }
  EXPECT_TRUE(Eventually([&] { return answered > 300; }));
  server.Signal(SIGTERM);
  EXPECT_EQ(server.ExitCode(), 0);
}

TEST(ShutdownTest, CallsThatCrossItAreAnsweredOrMayBeRetried) {
  const ScratchFolder folder;
  const Identity authority = MakeAuthority({"authority"});
  const Identity identity = Issue(authority, {"server", "IP:127.0.0.1"});
  for (const std::string workers : {"--workers=1", "--workers=8"}) {
    ServerProcess plain({workers, "--max_queue_ms=60000"});
    ExpectOnlyUnavailable(plain, {});
    ServerProcess tls(
        {workers, "--max_queue_ms=60000",
         "--tls_cert=" + folder.Write("crt", identity.certificate),
         "--tls_key=" + folder.Write("key", identity.key)});
    ExpectOnlyUnavailable(tls, {.authority = authority.certificate});
  }
}

TEST(ShutdownTest, AStalledReaderOfTheLogDoesNotUseUpTheGracePeriod) {
  const ScratchFolder folder;
  const std::string address = "unix:" + folder.PathOf("socket");
  ServerProcess server({"--listen=" + address, "--grace_seconds=3600"},
                       {.stalled_log = true});
  ASSERT_TRUE(
      Eventually([&] { return Client(address).Health() == "SERVING"; }));
  server.Signal(SIGTERM);
  EXPECT_EQ(server.ExitCode(), 0);
}

TEST(ShutdownTest, AHangupIsIgnored) {
  const ServerProcess server;
  server.Signal(SIGHUP);
  EXPECT_EQ(Client(server.address()).Health(), "SERVING");
}

}  // namespace
}  // namespace isokex::test
