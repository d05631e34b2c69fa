// The policy and the shares, on real servers.

#include <deque>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/e2e/support/known_callers.h"
#include "tests/e2e/support/server_process.h"
#include "tests/service/support/matchers.h"

namespace isokex::test {
namespace {

using CallersTest = KnownCallersTest;

TEST_F(CallersTest, ACallerMayDoOnlyWhatThePolicySays) {
  const ServerProcess server(Flags(kTwoCallers));
  Client b(server.address(), As("b.test"));
  EXPECT_THAT(b.Run(Generate(v1::SUITE_X25519)),
              IsRefused(Reason::kOperationNotAllowed, "X_WING"));
  v1::BatchRequest batch = Repeat(Generate(kXWing), 1);
  *batch.add_operations() = Encapsulate(kXWing, "key");
  batch.mutable_operations(1)->set_id("second");
  const v1::BatchResponse response = b.Run(batch).value();
  EXPECT_THAT(response.results(0), Succeeds());
  EXPECT_THAT(response.results(1), IsRefused(Reason::kOperationNotAllowed));
  EXPECT_EQ(response.results(1).id(), "second");
  const v1::ListSuitesResponse listed = b.ListSuites().value();
  ASSERT_EQ(listed.suites_size(), 1);
  EXPECT_THAT(listed.suites(0).operations(),
              testing::ElementsAre("GenerateKeyPair"));
  EXPECT_EQ(server.Metrics().Sum("isokex_caller_refusals_total", {"caller=b"}),
            2);
  EXPECT_GT(
      server.Metrics().Sum("isokex_caller_work_seconds_total", {"caller=b"}),
      0);

  EXPECT_THAT(Client(server.address(), As("c.test")).Run(Generate(kXWing)),
              IsRefused(Reason::kCallerNotAllowed));
  EXPECT_TRUE(server.EventuallyLogs("DNS:c.test"));
}

TEST_F(CallersTest, AReloadReachesOpenConnectionsUnlessItIsBad) {
  const ServerProcess server(Flags(kTwoCallers));
  Client a(server.address(), As("a.test"));
  EXPECT_THAT(a.Run(Generate(kXWing)), Succeeds());
  WritePolicy(R"({"name": "a", "certificates": ["a.test"], "suites": ["y"]})");
  EXPECT_TRUE(server.EventuallyCounts(0, "isokex_last_reload_successful",
                                      {"source=policy"}));
  EXPECT_TRUE(server.EventuallyLogs("callers[0].suites"));
  EXPECT_THAT(a.Run(Generate(kXWing)), Succeeds());
  WritePolicy(R"({"name": "b", "certificates": ["b.test"]})");
  EXPECT_TRUE(server.EventuallyCounts(1, "isokex_last_reload_successful",
                                      {"source=policy"}));
  EXPECT_THAT(a.Run(Generate(kXWing)), IsRefused(Reason::kCallerNotAllowed));
}

TEST_F(CallersTest, AnEmptiedListTakesAccessAway) {
  const ServerProcess server(Flags(kTwoCallers));
  Client a(server.address(), As("a.test"));
  ASSERT_THAT(a.Run(Generate(kXWing)), Succeeds());
  ASSERT_THAT(server.Metrics().text(), ::testing::HasSubstr(R"(client="a")"));
  int reloads = 0;
  for (const auto& [callers, reason] :
       std::vector<std::pair<std::string, Reason>>{
           {R"({"name": "a", "certificates": ["a.test"], "operations": []})",
            Reason::kOperationNotAllowed},
           {R"({"name": "a", "certificates": []})", Reason::kCallerNotAllowed},
           {R"({"name": "a", "certificates": ["a.test"], "suites": []})",
            Reason::kOperationNotAllowed},
           {"", Reason::kCallerNotAllowed}}) {
    WritePolicy(callers);
    ASSERT_TRUE(server.EventuallyCounts(++reloads, "isokex_reloads_total",
                                        {"result=success"}))
        << callers;
    EXPECT_THAT(a.Run(Generate(kXWing)), IsRefused(reason)) << callers;
  }
  EXPECT_THAT(server.Metrics().text(), ::testing::Not(::testing::ContainsRegex(
                                           R"re((caller|client)="[ab]")re")));
}

TEST_F(CallersTest, AServerWithNoCallersStartsAndAnswersNobody) {
  const ServerProcess server(Flags(""));
  EXPECT_THAT(server.Output(), ::testing::HasSubstr("nobody may call"));
  EXPECT_THAT(Client(server.address(), As("a.test")).Run(Generate(kXWing)),
              IsRefused(Reason::kCallerNotAllowed));
}

TEST_F(CallersTest, SealedKeysFollowTheNameAndCanBeMoved) {
  const auto on_server = [&](std::string_view callers,
                             const std::string& certificate,
                             const v1::Operation& operation) {
    const ServerProcess server(Flags(callers));
    return Client(server.address(), As(certificate)).Run(operation);
  };
  const v1::PrivateKey key =
      on_server(kTwoCallers, "a.test", GenerateSealed(kXWing))
          .generate_key_pair()
          .private_key();
  EXPECT_THAT(on_server(R"({"name": "a", "certificates": ["new.test"]})",
                        "new.test", Derive(kXWing, kNoRole, key)),
              Succeeds());
  constexpr std::string_view kRenamed =
      R"({"name": "z", "certificates": ["a.test"]})";
  EXPECT_THAT(on_server(kRenamed, "a.test", Derive(kXWing, kNoRole, key)),
              IsRefused(Reason::kBadSealedKey));
  const v1::Result moved = on_server(
      R"({"name": "z", "certificates": ["a.test"], "former_names": ["", "a"]})",
      "a.test", Seal(kXWing, kNoRole, key));
  EXPECT_THAT(on_server(kRenamed, "a.test",
                        Derive(kXWing, kNoRole,
                               moved.seal_private_key().private_key())),
              Succeeds());
}

TEST_F(CallersTest, APolicyAndAllowedClientsExcludeEachOther) {
  ServerProcess server(Flags(kTwoCallers, {"--allowed_clients=a.test"}));
  EXPECT_EQ(server.ExitCode(), 2);
}

TEST_F(CallersTest, AFloodIsRefusedAndAQuietCallerServed) {
  const ServerProcess server(Flags(
      kTwoCallers, {"--workers=1", "--max_queue_ms=50", "--backend=portable"}));
  Client a(server.address(), As("a.test")), b(server.address(), As("b.test"));
  const v1::BatchRequest heavy = Repeat(Generate(v1::SUITE_SIKE_P751), 1024);
  const auto flood = a.Start(heavy);
  ASSERT_TRUE(Eventually(
      [&] { return server.Metrics().Sum("isokex_queue_operations") > 0; }));
  EXPECT_THAT(a.Run(heavy), IsRefused(Reason::kOverloaded));
  EXPECT_THAT(b.Run(Repeat(Generate(kXWing), 8)), Succeeds());
  EXPECT_GT(server.Metrics().Sum("isokex_queue_operations"), 0);
}

TEST_F(CallersTest, IdleConnectionsMakeRoomForAnotherCaller) {
  const ServerProcess server(Flags(kTwoCallers, {"--max_connections=4"}));
  std::deque<Client> hoard;
  for (int i = 0; i < 4; ++i)
    ASSERT_THAT(hoard.emplace_back(server.address(), As("a.test"))
                    .Run(Generate(kXWing)),
                Succeeds());
  EXPECT_EQ(Client(server.address(), As("a.test")).Health(), "UNAVAILABLE");
  EXPECT_THAT(Client(server.address(), As("b.test")).Run(Generate(kXWing)),
              Succeeds());
}

TEST_F(CallersTest, ALightCallerGetsAndKeepsOneConnection) {
  const ServerProcess server(Flags(
      R"({"name": "a", "certificates": ["a.test"], "weight": 1000}, {"name": "b", "certificates": ["b.test"]})",
      {"--max_connections=4"}));
  std::deque<Client> hoard;
  for (int i = 0; i < 4; ++i) {
    ASSERT_THAT(hoard.emplace_back(server.address(), As("a.test"))
                    .Run(Generate(kXWing)),
                Succeeds());
  }
  Client b(server.address(), As("b.test"));
  ASSERT_THAT(b.Run(Generate(kXWing)), Succeeds());
  EXPECT_EQ(Client(server.address(), As("a.test")).Health(), "UNAVAILABLE");
}

}  // namespace
}  // namespace isokex::test
