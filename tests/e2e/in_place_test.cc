// Which calls the receiving thread computes itself, and which go to a worker.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>

#include <csignal>
#include <deque>
#include <functional>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "proto/mapping/methods.h"
#include "tests/e2e/support/client.h"
#include "tests/e2e/support/http2_frames.h"
#include "tests/e2e/support/server_process.h"
#include "tests/e2e/support/tcp_connection.h"
#include "tests/service/support/matchers.h"
#include "tests/service/support/operations.h"

namespace isokex::test {
namespace {

class InPlaceTest : public ::testing::Test {
 protected:
  double CallsInPlace() const {
    return server_.Metrics().Sum("isokex_in_place_calls_total");
  }
  bool EventuallyServes(int calls) const {
    return server_.EventuallyCounts(
        calls, "isokex_operation_duration_seconds_count", {"code=OK"});
  }

  // The server has nothing left to read from it, and has sent all that it will.
  const TcpConnection& Connect() {
    const TcpConnection& connection =
        connections_.emplace_back(server_.address());
    connection.Send(absl::StrCat(kHttp2Greeting, kHttp2Ping));
    std::string said;
    while (!absl::StrContains(said, "our ping")) {
      const std::string part = connection.ReadSome();
      if (part.empty()) break;
      said += part;
    }
    EXPECT_THAT(said, ::testing::HasSubstr("our ping"));
    return connection;
  }

  // The server finds all that was sent meanwhile at once.
  void WhileStopped(const std::function<void()>& send) {
    server_.Signal(SIGSTOP);
    ASSERT_EQ(waitpid(server_.pid(), nullptr, WUNTRACED), server_.pid());
    send();
    server_.Signal(SIGCONT);
  }

  static std::string CheapCall(int stream) {
    return Http2Call(stream, PathOf("GenerateKeyPair"),
                     RequestOf(Generate(kXWing)).SerializeAsString());
  }

  ServerProcess server_{{"--workers=1"}};
  std::deque<TcpConnection> connections_;
};

TEST_F(InPlaceTest, OnlyACheapSingleCallIsAnsweredInPlace) {
  Client client(server_.address());
  EXPECT_THAT(client.Run(Generate(kXWing)), Succeeds());
  EXPECT_EQ(CallsInPlace(), 1);
  EXPECT_THAT(client.Run(Generate(v1::SUITE_SIKE_P434)), Succeeds());
  EXPECT_THAT(client.Run(Repeat(Generate(kXWing), 1)), Succeeds());
  EXPECT_EQ(CallsInPlace(), 1);
}

// In the next two, the last call has nothing behind it. It is answered in place
// if the worker has finished the others by then.
TEST_F(InPlaceTest, CallsThatComeTogetherGoToTheWorker) {
  std::string calls;
  for (int i = 0; i < 16; ++i) calls += CheapCall(1 + (2 * i));
  Connect().Send(calls);
  ASSERT_TRUE(EventuallyServes(16));
  EXPECT_LE(CallsInPlace(), 1);
}

TEST_F(InPlaceTest, SoDoCallsThatWaitUnreadOnOtherConnections) {
  for (int i = 0; i < 16; ++i) Connect();
  WhileStopped([&] {
    for (const TcpConnection& connection : connections_)
      connection.Send(CheapCall(1));
  });
  ASSERT_TRUE(EventuallyServes(16));
  EXPECT_LE(CallsInPlace(), 1);
}

TEST_F(InPlaceTest, AHealthCheckDoesNotWaitForOne) {
  Connect().Send(CheapCall(1) +
                 Http2Call(3, "/grpc.health.v1.Health/Check", ""));
  ASSERT_TRUE(EventuallyServes(1));
  EXPECT_EQ(CallsInPlace(), 0);
}

}  // namespace
}  // namespace isokex::test
