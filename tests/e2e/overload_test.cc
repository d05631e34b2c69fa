#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "tests/e2e/support/client.h"
#include "tests/e2e/support/server_process.h"
#include "tests/e2e/support/tcp_connection.h"
#include "tests/service/support/matchers.h"
#include "tests/service/support/operations.h"

namespace isokex::test {
namespace {

using Calls = std::vector<std::unique_ptr<PendingCall>>;

// One slow worker, so that work stays queued for as long as a test needs.
std::vector<std::string> Slow(std::vector<std::string> flags = {}) {
  flags.insert(flags.end(), {"--workers=1", "--backend=portable"});
  return flags;
}
constexpr const char* kDeepQueue = "--max_queue_ms=3600000";

v1::Operation SlowOperation() {
  return Generate(v1::SUITE_SIDH_P751, v1::ROLE_BOB);
}
v1::Operation QuickOperation() { return Generate(v1::SUITE_X_WING); }

Calls StartMany(Client& client, const v1::Operation& operation, int count) {
  Calls calls;
  for (int i = 0; i < count; ++i) calls.push_back(client.Start(operation));
  return calls;
}

bool EventuallyQueues(const ServerProcess& server, double operations) {
  return Eventually([&] {
    return server.Metrics().Sum("isokex_queue_operations") >= operations;
  });
}

bool EventuallyRefuses(const ServerProcess& server) {
  return Eventually([&] {
    return server.Metrics().Sum("isokex_refusals_total",
                                {"reason=OVERLOADED"}) > 0;
  });
}

TEST(OverloadTest, AdmissionWeighsWorkAndNotCalls) {
  const ServerProcess server(Slow({"--max_queue_ms=300"}));
  Client client(server.address());
  for (const auto& call : StartMany(client, QuickOperation(), 200)) {
    EXPECT_THAT(call->Wait(), Succeeds());
  }

  int served = 0;
  for (const auto& call : StartMany(client, SlowOperation(), 200)) {
    const RawReply reply = call->Wait();
    if (reply.ok()) {
      ++served;
    } else {
      EXPECT_THAT(reply, IsRefused(Reason::kOverloaded, "300 ms"));
    }
  }
  EXPECT_GT(served, 0);
  EXPECT_LT(served, 200);
  EXPECT_EQ(
      server.Metrics().Sum("isokex_refusals_total", {"reason=OVERLOADED"}),
      200 - served);
  EXPECT_THAT(client.Run(SlowOperation()), Succeeds());
}

TEST(OverloadTest, AdmissionWeighsBytes) {
  const ServerProcess server(Slow({kDeepQueue, "--max_queue_mib=1"}));
  Client client(server.address());
  auto first = client.Start(Repeat(SlowOperation(), 1024));
  ASSERT_TRUE(EventuallyQueues(server, 1));
  EXPECT_THAT(client.Run(Repeat(QuickOperation(), 1)),
              IsRefused(Reason::kOverloaded, "bytes"));
  EXPECT_THAT(client.Run(QuickOperation()), Succeeds());
  first = nullptr;
  EXPECT_TRUE(server.EventuallyCounts(0, "isokex_queue_bytes"));
}

TEST(OverloadTest, AnIdleServerTakesALegalBatchBeyondEveryBound) {
  const ServerProcess server({"--max_queue_ms=1", "--max_queue_mib=1"});
  Client client(server.address());
  v1::Operation largest = Encapsulate(
      v1::SUITE_X_WING,
      client.Run(QuickOperation()).generate_key_pair().public_key());
  v1::KeyDerivation& derive = *largest.mutable_encapsulate()->mutable_derive();
  derive.set_length(1024);
  derive.set_salt(std::string(1024, 's'));
  derive.set_info(std::string(1024, 'i'));
  const auto response = client.Run(Repeat(largest, 1024));
  ASSERT_THAT(response, Succeeds());
  EXPECT_EQ(response->results(1023).encapsulate().shared_secret().size(), 1024);
}

TEST(OverloadTest, SingleCallsOvertakeALargeBatchWhichIsDroppedWhenAbandoned) {
  const ServerProcess server(Slow());
  Client client(server.address());
  auto batch = client.Start(Repeat(SlowOperation(), 1024));
  ASSERT_TRUE(EventuallyQueues(server, 1));
  for (int i = 0; i < 5; ++i)
    EXPECT_THAT(client.Run(SlowOperation()), Succeeds());
  EXPECT_THAT(client.Run(Repeat(QuickOperation(), 3)),
              IsRefused(Reason::kOverloaded));
  // Even one that needs no worker, since checking a Batch is work too.
  EXPECT_THAT(client.Run(Repeat(Generate(v1::SUITE_UNSPECIFIED), 2)),
              IsRefused(Reason::kOverloaded));
  EXPECT_EQ(server.Metrics().Sum("isokex_operation_duration_seconds_count",
                                 {"suite=X_WING", "code=RESOURCE_EXHAUSTED"}),
            3);
  EXPECT_GT(server.Metrics().Sum("isokex_queue_operations", {"class=batch"}),
            0);

  batch = nullptr;
  ASSERT_TRUE(server.EventuallyCounts(0, "isokex_queue_bytes"));
  const MetricsPage page = server.Metrics();
  const double dropped = page.Sum("isokex_dropped_operations_total");
  EXPECT_GT(dropped, 0);
  EXPECT_EQ(page.Sum("isokex_compute_duration_seconds_count"),
            1024 + 5 - dropped);
  EXPECT_EQ(
      page.Sum("isokex_operation_duration_seconds_count", {"code=CANCELLED"}),
      1024);
}

TEST(OverloadTest, WorkPastItsDeadlineIsNotComputed) {
  const ServerProcess server(Slow({kDeepQueue}));
  Client client(server.address());
  const Calls ahead = StartMany(client, SlowOperation(), 1000);
  ASSERT_TRUE(EventuallyQueues(server, 700));
  // After all of those have arrived, so that this call does so in time.
  ASSERT_THAT(client.ListSuites(), Succeeds());
  EXPECT_THAT(
      client.Run(QuickOperation(), {.timeout = absl::Milliseconds(500)}),
      HasCode(absl::StatusCode::kDeadlineExceeded));
  EXPECT_TRUE(server.EventuallyCounts(1, "isokex_dropped_operations_total"));
  EXPECT_TRUE(server.EventuallyCounts(
      1, "isokex_operation_duration_seconds_count", {"suite=X_WING"}));
  EXPECT_EQ(server.Metrics().Sum("isokex_compute_duration_seconds_count",
                                 {"suite=X_WING"}),
            0);
}

TEST(OverloadTest, AFullServerAnswersAllThatNeedsNoWorkerOnTheSameThreads) {
  const ServerProcess server(Slow({kDeepQueue, "--max_queue_mib=8"}));
  Client client(server.address());
  ASSERT_THAT(client.Run(QuickOperation()), Succeeds());
  const double idle_threads = server.Status("Threads");

  const Calls calls = StartMany(client, SlowOperation(), 2000);
  ASSERT_TRUE(EventuallyRefuses(server));
  EXPECT_EQ(client.Health(), "SERVING");
  EXPECT_THAT(client.ListSuites(), Succeeds());
  EXPECT_THAT(client.Run(Generate(v1::SUITE_UNSPECIFIED)),
              IsRefused(Reason::kBadField));
  EXPECT_GT(server.Metrics().Sum("isokex_queue_operations"), 0);
  EXPECT_LE(server.Status("Threads"), idle_threads);
}

TEST(OverloadTest, AFloodIsRefusedWithItsReasonAndCounted) {
  for (const char* bound : {"--max_queue_ms=100", "--max_queue_mib=1"}) {
    SCOPED_TRACE(bound);
    const ServerProcess server(Slow({kDeepQueue, bound}));
    Client client(server.address());
    int refusals = 0;
    for (int round = 0; round < 2; ++round) {
      // More than gRPC lets wait by default, and more than --max_streams.
      const Calls calls = StartMany(client, SlowOperation(), 3500);
      EXPECT_THAT(client.ListSuites(), Succeeds());
      EXPECT_THAT(client.Run(Repeat(QuickOperation(), 2)), Succeeds());
      for (const auto& call : calls) {
        const RawReply reply = call->Wait();
        if (reply.ok()) continue;
        ASSERT_THAT(reply, IsRefused(Reason::kOverloaded));
        ++refusals;
      }
    }
    EXPECT_GT(refusals, 0);
    EXPECT_EQ(server.Metrics().Sum(
                  "isokex_operation_duration_seconds_count",
                  {"operation=GenerateKeyPair", "code=RESOURCE_EXHAUSTED"}),
              refusals);
    EXPECT_THAT(client.Run(SlowOperation()), Succeeds());
  }
}

TEST(OverloadTest, ACallerWhoHoldsNothingIsServedBesideManyFloods) {
  const v1::Operation action = Generate(v1::SUITE_CTIDH_511);
  for (const char* bound : {"--max_queue_ms=10", "--max_queue_mib=1"}) {
    SCOPED_TRACE(bound);
    const ServerProcess server({"--workers=1", kDeepQueue, bound});
    std::deque<Client> flooders;
    Calls flood;
    for (int i = 0; i < 30; ++i) {
      Client& flooder = flooders.emplace_back(server.address());
      for (int j = 0; j < 40; ++j) flood.push_back(flooder.Start(action));
    }
    for (Client& flooder : flooders)
      ASSERT_THAT(flooder.ListSuites(), Succeeds());
    const MetricsPage page = server.Metrics();
    EXPECT_GT(page.Sum("isokex_refusals_total", {"reason=OVERLOADED"}), 900);
    // The limit holds 21 calls, and the least that a share may hold is 5.
    EXPECT_LE(page.Sum("isokex_queue_operations"), 21 + (30 * 5));
    EXPECT_THAT(Client(server.address()).Run(action), Succeeds());
  }
}

TEST(OverloadTest, ClientsCanRetryARefusal) {
  const ServerProcess server(Slow());
  Client client(server.address(), {.service_config = R"({"methodConfig": [{
      "name": [{}],
      "retryPolicy": {"maxAttempts": 3, "initialBackoff": "0.01s", "maxBackoff": "0.01s",
                      "backoffMultiplier": 1, "retryableStatusCodes": ["RESOURCE_EXHAUSTED"]}}]})"});
  const auto batch = client.Start(Repeat(SlowOperation(), 1024));
  ASSERT_TRUE(EventuallyQueues(server, 1));
  EXPECT_THAT(client.Run(Repeat(QuickOperation(), 1)),
              IsRefused(Reason::kOverloaded));
  EXPECT_EQ(
      server.Metrics().Sum("isokex_refusals_total", {"reason=OVERLOADED"}), 3);
}

TEST(OverloadTest, AReplyThatIsNeverReadGivesItsMemoryBack) {
  const ServerProcess server;
  Client deaf(server.address(), {.small_window = true});
  const auto call = deaf.StartAndHang(
      PathOf("Batch"), Repeat(QuickOperation(), 1024).SerializeAsString());
  ASSERT_TRUE(
      server.EventuallyCounts(1024, "isokex_compute_duration_seconds_count"));
  EXPECT_GT(server.Metrics().Sum("isokex_queue_bytes"), 0);
  EXPECT_TRUE(server.EventuallyCounts(0, "isokex_queue_bytes"));
}

TEST(OverloadTest, StreamsAreCapped) {
  const ServerProcess server(Slow({kDeepQueue, "--max_streams=3"}));
  Client client(server.address());
  ASSERT_THAT(client.ListSuites(), Succeeds());
  Calls calls;
  for (int i = 0; i < 4; ++i)
    calls.push_back(client.Start(Repeat(SlowOperation(), 1024)));
  ASSERT_TRUE(server.EventuallyCounts(3, "isokex_batch_size_count"));
  EXPECT_THAT(
      client.Run(QuickOperation(), {.timeout = absl::Milliseconds(300)}),
      HasCode(absl::StatusCode::kDeadlineExceeded));
  EXPECT_EQ(server.Metrics().Sum("isokex_batch_size_count"), 3);
}

TEST(OverloadTest, ConnectionsAreCappedButTheProbeHasItsOwn) {
  const ServerProcess server(
      {"--max_connections=2", "--probe_listen=127.0.0.1:0"});
  auto first = std::make_unique<Client>(server.address());
  Client second(server.address());
  ASSERT_EQ(first->Health(), "SERVING");
  ASSERT_EQ(second.Health(), "SERVING");
  EXPECT_EQ(Client(server.address()).Health(), "UNAVAILABLE");
  EXPECT_EQ(Client(server.Setting("probe_listen")).Health(), "SERVING");
  first = nullptr;
  EXPECT_TRUE(Eventually(
      [&] { return Client(server.address()).Health() == "SERVING"; }));
}

TEST(OverloadTest, TheProbesConnectionsAreCappedToo) {
  const ServerProcess server({"--probe_listen=127.0.0.1:0"});
  const std::string address = server.Setting("probe_listen");
  std::deque<Client> probes;
  for (int i = 0; i < 64; ++i)
    ASSERT_EQ(probes.emplace_back(address).Health(), "SERVING");
  EXPECT_EQ(Client(address).Health(), "UNAVAILABLE");
  EXPECT_EQ(Client(server.address()).Health(), "SERVING");
  probes.pop_back();
  EXPECT_TRUE(
      Eventually([&] { return Client(address).Health() == "SERVING"; }));
}

TEST(OverloadTest, MetricsAnswerBesideSilentConnections) {
  const ServerProcess server;
  std::vector<std::unique_ptr<TcpConnection>> silent(5);
  for (auto& connection : silent) {
    connection =
        std::make_unique<TcpConnection>(server.Setting("metrics_listen"));
  }
  EXPECT_EQ(server.Metrics().Sum("isokex_build_info"), 1);
}

}  // namespace
}  // namespace isokex::test
