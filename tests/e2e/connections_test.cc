// What a connection may do and hold: descriptors, pings and reflection streams.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>
#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "grpc/health/v1/health.pb.h"
#include "grpc/reflection/v1/reflection.pb.h"
#include "tests/e2e/support/client.h"
#include "tests/e2e/support/http2_frames.h"
#include "tests/e2e/support/server_process.h"
#include "tests/e2e/support/tcp_connection.h"
#include "tests/service/support/matchers.h"

namespace isokex::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using Question = grpc::reflection::v1::ServerReflectionRequest;
using Answer = grpc::reflection::v1::ServerReflectionResponse;

// What the server says to five pings, each sent a pause after the last answer.
std::string AnswersToPings(const std::string& address, absl::Duration pause) {
  const TcpConnection connection(address);
  connection.Send(kHttp2Greeting);
  std::string answers;
  for (int i = 0; i < 5; ++i) {
    if (i > 0) absl::SleepFor(pause);
    connection.Send(kHttp2Ping);
    for (std::string part; !absl::StrContains(part, "our ping");) {
      part = connection.ReadSome();
      if (part.empty()) return answers + "closed";
      answers += part;
    }
  }
  return answers;
}

TEST(KeepaliveTest, PingsOnAnIdleConnectionAreAnswered) {
  const ServerProcess server;
  const std::string answers =
      AnswersToPings(server.address(), absl::Milliseconds(1200));
  EXPECT_THAT(answers, Not(HasSubstr("too_many_pings")));
  EXPECT_THAT(answers, Not(HasSubstr("closed")));
}

TEST(KeepaliveTest, AFloodOfPingsEndsTheConnection) {
  const ServerProcess server;
  const TcpConnection connection(server.address());
  connection.Send(absl::StrCat(kHttp2Greeting, kHttp2Ping, kHttp2Ping,
                               kHttp2Ping, kHttp2Ping, kHttp2Ping));
  EXPECT_THAT(connection.ReadToEnd(), HasSubstr("too_many_pings"));
}

TEST(DescriptorsTest, ProbesAndScrapesAreAnsweredWhenCallersTakeAllTheyCan) {
  const ServerProcess server({"--probe_listen=127.0.0.1:0"},
                             {.open_files = 256});
  EXPECT_THAT(server.Output(), ::testing::ContainsRegex(
                                   "warning the limit on open files.* lowers "
                                   "--max_connections from 1024 to 1[12].\n"));
  std::deque<TcpConnection> connections;
  int refused = 0;
  for (int i = 0; i < 300; ++i) {
    const TcpConnection& connection =
        connections.emplace_back(server.address());
    connection.Send(kHttp2Greeting);
    if (connection.ReadSome().empty()) ++refused;
  }
  EXPECT_GT(refused, 300 - 128);
  EXPECT_GT(server.Metrics().Sum("process_open_fds"), 110);
  EXPECT_EQ(Client(server.Setting("probe_listen")).Health(), "SERVING");
}

TEST(HealthTest, ListNamesBothServicesOnBothPorts) {
  const ServerProcess server(
      {"--drain_seconds=3600", "--probe_listen=127.0.0.1:0"});
  using Health = grpc::health::v1::HealthCheckResponse;
  const auto expect_all = [](const std::string& address,
                             Health::ServingStatus status) {
    Client client(address);
    grpc::health::v1::HealthListResponse list;
    ASSERT_TRUE(list.ParseFromString(
        client.Start("/grpc.health.v1.Health/List", "")->Wait().value()));
    ASSERT_EQ(list.statuses_size(), 2);
    EXPECT_EQ(list.statuses().at("").status(), status);
    EXPECT_EQ(list.statuses().at("isokex.v1.KeyExchangeService").status(),
              status);
  };
  expect_all(server.address(), Health::SERVING);
  server.Signal(SIGTERM);
  ASSERT_TRUE(server.EventuallyLogs("draining"));
  expect_all(server.Setting("probe_listen"), Health::NOT_SERVING);
}

class ReflectionTest : public ::testing::TestWithParam<std::string> {
 protected:
  Answer Ask(const Question& question) {
    Answer answer;
    EXPECT_TRUE(answer.ParseFromString(
        client_.Start(path_, question.SerializeAsString())->Wait().value()));
    return answer;
  }

  const std::string path_ = "/grpc.reflection." + GetParam() +
                            ".ServerReflection/ServerReflectionInfo";
  const ServerProcess server_;
  Client client_{server_.address()};
};

TEST_P(ReflectionTest, OpenStreamsTakeNoThreadsAndLeaveRoomForMore) {
  std::vector<std::unique_ptr<PendingCall>> streams(200);
  for (auto& stream : streams) stream = client_.StartWithoutRequest(path_);
  Question question;
  question.set_list_services("");
  EXPECT_EQ(Ask(question).list_services_response().service_size(), 3);
  EXPECT_LT(server_.Status("Threads"),
            server_.Metrics().Sum("isokex_workers") * 2 + 64);
  for (const auto& stream : streams) {
    stream->EndRequest();
    EXPECT_THAT(stream->Wait(), Succeeds());
  }
}

TEST_P(ReflectionTest, KnownNamesAreDescribedAndOthersAreNotFound) {
  Question question;
  const auto file = [&] {
    return Ask(question).file_descriptor_response().file_descriptor_proto(0);
  };
  question.set_file_containing_symbol("isokex.v1.KeyExchangeService.Batch");
  const std::string contract = file();
  EXPECT_THAT(contract, HasSubstr("GenerateKeyPairRequest"));
  question.set_file_by_filename("isokex/v1/key_exchange.proto");
  EXPECT_EQ(file(), contract);
  question.set_all_extension_numbers_of_type("isokex.v1.BatchRequest");
  EXPECT_TRUE(Ask(question).has_all_extension_numbers_response());

  question.set_file_containing_symbol("isokex.v1.Other");
  const Answer unknown = Ask(question);
  EXPECT_EQ(unknown.error_response().error_code(),
            static_cast<int>(absl::StatusCode::kNotFound));
  EXPECT_EQ(unknown.original_request().file_containing_symbol(),
            "isokex.v1.Other");
  question.set_file_containing_symbol(std::string(5000, 'x'));
  for (const std::string& bad : {question.SerializeAsString(), {"\xff"}}) {
    EXPECT_THAT(client_.Start(path_, bad)->Wait(),
                HasCode(absl::StatusCode::kInvalidArgument));
  }
}

INSTANTIATE_TEST_SUITE_P(BothVersions, ReflectionTest,
                         ::testing::Values("v1", "v1alpha"));

}  // namespace
}  // namespace isokex::test
