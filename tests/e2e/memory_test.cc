// What connections and calls hold before a request has been admitted.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <deque>
#include <memory>
#include <string>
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
  const auto oldest = hoarder.StartWithoutRequest(PathOf("Batch"));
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

  // It is still being read, so that a slow Batch gets through.
  oldest->EndRequest();
  EXPECT_THAT(oldest->Wait(), HasCode(absl::StatusCode::kInternal));
}

TEST(MemoryTest, GrpcTurnsCallsAwayWhileOtherStreamsExhaustTheMemory) {
  const ServerProcess server(LittleMemory());
  Client client(server.address());
  Calls watches;
  while (client.Health() == "SERVING") {
    ASSERT_LT(watches.size(), 30'000);
    for (int i = 0; i < 200; ++i)
      watches.push_back(
          client.StartAndHang("/grpc.health.v1.Health/Watch", ""));
  }
  watches.clear();
  EXPECT_TRUE(Eventually(
      [&] { return Client(server.address()).Health() == "SERVING"; }));
}

}  // namespace
}  // namespace isokex::test
