// What connections and calls hold before a request has been admitted.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <algorithm>
#include <deque>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "tests/e2e/support/client.h"
#include "tests/e2e/support/server_process.h"
#include "tests/service/support/matchers.h"
#include "tests/service/support/operations.h"

namespace isokex::test {
namespace {

using Calls = std::vector<std::unique_ptr<PendingCall>>;

// Memory is short at 67 MiB, and exhausted at 179.
std::vector<std::string> LittleMemory() {
  return {"--workers=1", "--max_queue_mib=1", "--max_streams=100000"};
}

TEST(MemoryTest, ConnectionsThatWereBusyOnceLeaveRoomForOthers) {
  const ServerProcess server;
  const v1::Operation large =
      Encapsulate(v1::SUITE_X_WING, std::string(900'000, 'x'));
  std::deque<Client> clients;
  for (int i = 0; i < 300; ++i) {
    ASSERT_THAT(clients.emplace_back(server.address()).Run(large),
                IsRefused(Reason::kWrongLength))
        << "connection " << i;
  }
  EXPECT_THAT(clients.front().Run(Generate(v1::SUITE_X_WING)), Succeeds());
}

TEST(MemoryTest, RequestsOnTheirWayInAreRefusedWhenMemoryIsShort) {
  const ServerProcess server(LittleMemory());
  Client hoarder(server.address());
  Client other(server.address());
  const auto refusals = [&] {
    return server.Metrics().Sum("isokex_refusals_total", {"reason=OVERLOADED"});
  };
  ASSERT_EQ(hoarder.Health(), "SERVING");
  // Older still, but they must not take the places of the calls that are
  // spared.
  Calls checks(10);
  for (auto& check : checks)
    check = hoarder.StartWithoutRequest("/grpc.health.v1.Health/Check");
  ASSERT_EQ(hoarder.Health(), "SERVING");
  auto oldest = hoarder.StartWithoutRequest(PathOf("Batch"));
  ASSERT_EQ(hoarder.Health(), "SERVING");
  Calls calls;
  while (refusals() == 0) {
    ASSERT_LT(calls.size(), 20'000);
    for (int i = 0; i < 200; ++i)
      calls.push_back(hoarder.StartWithoutRequest(PathOf("Batch")));
    ASSERT_EQ(hoarder.Health(), "SERVING");
  }
  // While there was room, they were left alone.
  ASSERT_GT(calls.size(), 400);
  EXPECT_THAT(calls[200]->Wait(), IsRefused(Reason::kOverloaded, "memory"));
  EXPECT_THAT(other.Run(Generate(v1::SUITE_X_WING)), Succeeds());

  // So that a slow Batch gets through, and health is never refused.
  checks.push_back(std::move(oldest));
  for (const auto& spared : checks) {
    spared->EndRequest();
    EXPECT_THAT(spared->Wait(), FailsSaying("no request"));
  }
}

TEST(MemoryTest, CallsThatSendNoRequestTakeNoRoomInTheQueue) {
  const ServerProcess server(
      {"--workers=1", "--max_queue_mib=16", "--max_streams=100000"});
  Client client(server.address());
  // The queue holds 341 calls.
  Calls silent(3000);
  for (auto& call : silent)
    call = client.StartWithoutRequest(PathOf("GenerateKeyPair"));
  ASSERT_EQ(client.Health(), "SERVING");
  EXPECT_EQ(server.Metrics().Sum("isokex_queue_bytes"), 0);
  EXPECT_TRUE(Eventually([&] {
    Calls burst(200);
    for (auto& call : burst) call = client.Start(Generate(v1::SUITE_X_WING));
    return std::ranges::all_of(
        burst, [](const auto& call) { return call->Wait().ok(); });
  }));
}

TEST(MemoryTest, GrpcTurnsCallsAwayWhileOtherStreamsExhaustTheMemory) {
  const ServerProcess server(LittleMemory());
  Client client(server.address());
  ASSERT_EQ(client.Health(), "SERVING");
  // Even when the server can open no file.
  rlimit files = {};
  ASSERT_EQ(prlimit(server.pid(), RLIMIT_NOFILE, nullptr, &files), 0);
  const rlimit none = {0, files.rlim_max};
  ASSERT_EQ(prlimit(server.pid(), RLIMIT_NOFILE, &none, nullptr), 0);
  Calls watches;
  while (client.Health() == "SERVING") {
    ASSERT_LT(watches.size(), 30'000);
    for (int i = 0; i < 200; ++i)
      watches.push_back(
          client.StartAndHang("/grpc.health.v1.Health/Watch", ""));
  }
  watches.clear();
  ASSERT_EQ(prlimit(server.pid(), RLIMIT_NOFILE, &files, nullptr), 0);
  EXPECT_TRUE(Eventually(
      [&] { return Client(server.address()).Health() == "SERVING"; }));
}

}  // namespace
}  // namespace isokex::test
