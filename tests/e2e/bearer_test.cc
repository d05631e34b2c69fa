// Callers who have tokens, on real servers.

#include <csignal>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/e2e/support/audit_lines.h"
#include "tests/e2e/support/known_callers.h"
#include "tests/e2e/support/server_process.h"
#include "tests/service/support/matchers.h"
#include "tests/service/support/token_issuer.h"

namespace isokex::test {
namespace {

class BearerTest : public KnownCallersTest {
 protected:
  static CallOptions Bearing(const std::string& token) {
    return {.headers = {{"authorization", "Bearer " + token}}};
  }
  CallOptions From(std::string_view subject) const {
    return Bearing(issuer_.Sign(Claims(subject)));
  }

  std::vector<std::string> TokenFlags(
      const std::vector<std::string>& more = {}) const {
    std::vector<std::string> flags = Flags(
        R"({"name": "a", "certificates": ["a.test"], "subjects": ["pod:a"]},
        {"name": "b", "subjects": ["pod:b"], "operations": ["GenerateKeyPair", "DerivePublicKey"]})",
        {"--token_keys=" + folder_.Write("jwks", Jwks(issuer_.Jwk())),
         absl::StrCat("--token_issuer=", kIssuer),
         absl::StrCat("--token_audience=", kAudience)});
    flags.insert(flags.end(), more.begin(), more.end());
    return flags;
  }

  const TokenIssuer issuer_{"first"};
  const ClientOptions no_certificate_ = {authority_.certificate};
  const v1::Operation generate_ = Generate(kXWing);
};

TEST_F(BearerTest, ABearerIsACallerLikeAnyOther) {
  const std::string log = folder_.PathOf("audit.log");
  const ServerProcess server(TokenFlags({"--audit_log=" + log}));
  Client pod(server.address(), no_certificate_);
  const v1::Operation use =
      Derive(kXWing, kNoRole,
             pod.Run(GenerateSealed(kXWing), From("pod:a"))
                 .generate_key_pair()
                 .private_key());
  EXPECT_THAT(Client(server.address(), As("a.test")).Run(use), Succeeds());
  EXPECT_THAT(pod.Run(use, From("pod:b")), IsRefused(Reason::kBadSealedKey));
  EXPECT_THAT(pod.Run(Encapsulate(kXWing, ""), From("pod:b")),
              IsRefused(Reason::kOperationNotAllowed));
  EXPECT_THAT(FieldOfEachLine(log, "caller"),
              ::testing::ElementsAre("a", "a", "b", "b"));
  EXPECT_EQ(server.Metrics().Sum("isokex_caller_refusals_total", {"caller=b"}),
            2);
}

TEST_F(BearerTest, ATokenOverridesACertificateAndNeverFallsBackOnIt) {
  const ServerProcess server(TokenFlags());
  Client a(server.address(), As("a.test"));
  EXPECT_THAT(a.Run(Encapsulate(kXWing, ""), From("pod:b")),
              IsRefused(Reason::kOperationNotAllowed, "'b'"));
  EXPECT_THAT(a.Run(generate_, Bearing("x")), IsRefused(Reason::kBadToken));
  EXPECT_THAT(a.Run(generate_, From("pod:c")),
              IsRefused(Reason::kCallerNotAllowed));
  Client unknown(server.address(), As("c.test"));
  EXPECT_THAT(unknown.Run(generate_), IsRefused(Reason::kCallerNotAllowed));
  EXPECT_THAT(unknown.Run(generate_, From("pod:a")), Succeeds());

  const Identity foreign =
      Issue(MakeAuthority({"authority"}), {"client", "DNS:a.test"});
  EXPECT_THAT(Client(server.address(),
                     {authority_.certificate, foreign.certificate, foreign.key})
                  .Run(generate_),
              HasCode(absl::StatusCode::kUnavailable));
}

TEST_F(BearerTest, TokensNeedNoAuthorityAndOnLoopbackNoTls) {
  for (const bool tls : {true, false}) {
    const ServerProcess server(
        tls ? TokenFlags({"--tls_client_ca="})
            : TokenFlags({"--tls_client_ca=", "--tls_cert=", "--tls_key="}));
    Client pod(server.address(), tls ? no_certificate_ : ClientOptions());
    EXPECT_THAT(pod.Run(generate_, From("pod:a")), Succeeds());
    EXPECT_THAT(pod.ListSuites(), IsRefused(Reason::kBadToken, "missing"));
    EXPECT_THAT(pod.ListSuites(), HasCode(absl::StatusCode::kUnauthenticated));
    EXPECT_EQ(pod.Health(), "SERVING");
  }
}

TEST_F(BearerTest, KeysReloadUnlessTheyAreBad) {
  const std::vector<std::string> flags = TokenFlags();
  const ServerProcess server(flags);
  Client pod(server.address(), no_certificate_);
  const TokenIssuer next("second");
  const CallOptions old = From("pod:a");
  const CallOptions fresh = Bearing(next.Sign(Claims("pod:a")));
  EXPECT_THAT(pod.Run(generate_, fresh), IsRefused(Reason::kBadToken));
  folder_.Write("jwks", "{");
  ASSERT_TRUE(server.EventuallyLogs("jwks: is not JSON"));
  EXPECT_THAT(pod.Run(generate_, old), Succeeds());
  EXPECT_EQ(ServerProcess(flags).ExitCode(), 1);
  folder_.Write("jwks", Jwks(next.Jwk()));
  ASSERT_TRUE(
      Eventually([&] { return !pod.Run(generate_, fresh).has_failure(); }));
  EXPECT_THAT(pod.Run(generate_, old), IsRefused(Reason::kBadToken));
}

TEST_F(BearerTest, StrangersAreSummedAndNoTokenIsLogged) {
  const std::string log = folder_.PathOf("audit.log");
  ServerProcess server(TokenFlags({"--audit_log=" + log, "--log_level=debug"}));
  Client pod(server.address(), no_certificate_);
  const std::string good = issuer_.Sign(Claims("pod:a"));
  const std::string unknown = issuer_.Sign(Claims("pod:c"));
  const std::string forged = Forged(issuer_.Sign(Claims("pod:forged")), 0);
  std::string shown;
  for (const std::string& token :
       {good, unknown, unknown, forged, forged, forged})
    shown += pod.Run(generate_, Bearing(token)).failure().message();
  shown += server.Metrics().text();
  server.Signal(SIGTERM);
  ASSERT_EQ(server.ExitCode(), 0);

  std::map<std::string, int> calls;
  for (const nlohmann::json& line : ReadAuditLines(log)) {
    calls[line.value("outcome", "") + " " + line.value("subject", "")] +=
        line.value("count", 1);
  }
  EXPECT_EQ(calls, (std::map<std::string, int>{{"OK ", 1},
                                               {"CALLER_NOT_ALLOWED pod:c", 2},
                                               {"BAD_TOKEN ", 3}}));
  EXPECT_THAT(server.Output(), ::testing::HasSubstr(R"(subject="pod:c")"));
  shown += server.Output() + ReadWholeFile(log);
  EXPECT_FALSE(absl::StrContains(shown, "pod:forged"));
  for (const std::string& token : {good, unknown, forged}) {
    for (size_t i = 0; i + 12 <= token.size(); ++i)
      ASSERT_FALSE(absl::StrContains(shown, token.substr(i, 12))) << i;
  }
}

TEST_F(BearerTest, ANewTokenGetsThroughAFloodOfForgedOnes) {
  const ServerProcess server(TokenFlags());
  Client flooder(server.address(), no_certificate_);
  const std::string model = issuer_.Sign(Claims("pod:a"));
  int sent = 0;
  for (int unchecked = 0; unchecked == 0;) {
    ASSERT_LT(sent, 100'000);
    std::vector<std::unique_ptr<PendingCall>> calls(500);
    for (auto& call : calls)
      call = flooder.Start(generate_, Bearing(Forged(model, ++sent)));
    ASSERT_THAT(
        Client(server.address(), no_certificate_).Run(generate_, From("pod:a")),
        Succeeds());
    for (const auto& call : calls) {
      const Reason reason = ReasonOf(call->Wait().status());
      if (reason == Reason::kOverloaded) {
        ++unchecked;
      } else {
        ASSERT_EQ(reason, Reason::kBadToken);
      }
    }
  }
  const MetricsPage page = server.Metrics();
  EXPECT_EQ(page.Sum("isokex_refusals_total", {"reason=BAD_TOKEN"}), sent);
  EXPECT_EQ(page.Sum("isokex_refusals_total", {"reason=OVERLOADED"}), 0);
}

TEST_F(BearerTest, BearersOnOneConnectionHaveTheirOwnShares) {
  const ServerProcess server(
      TokenFlags({"--workers=1", "--max_queue_ms=50", "--backend=portable"}));
  Client proxy(server.address(), no_certificate_);
  const v1::BatchRequest heavy = Repeat(Generate(v1::SUITE_SIKE_P751), 1024);
  const auto flood = proxy.Start(heavy, From("pod:a"));
  ASSERT_TRUE(Eventually(
      [&] { return server.Metrics().Sum("isokex_queue_operations") > 0; }));
  EXPECT_THAT(proxy.Run(heavy, From("pod:a")), IsRefused(Reason::kOverloaded));
  EXPECT_THAT(proxy.Run(Repeat(generate_, 8), From("pod:b")), Succeeds());
}

TEST_F(BearerTest, StrangersConnectionsMakeRoomForABearer) {
  for (const std::string& authority :
       {std::string(), folder_.PathOf("ca.crt")}) {
    const ServerProcess server(
        TokenFlags({"--tls_client_ca=" + authority, "--max_connections=4"}));
    Client a(server.address(), no_certificate_);
    ASSERT_THAT(a.Run(generate_, From("pod:a")), Succeeds());
    // This call stays open for as long as its connection does.
    const auto watch = a.WatchHealth();
    ASSERT_EQ(watch->Next(), "SERVING");
    // These are more than gRPC itself would accept.
    std::deque<Client> hoard;
    for (int i = 0; i < 40; ++i) {
      ASSERT_THAT(hoard.emplace_back(server.address(), no_certificate_)
                      .Run(generate_, Bearing("x")),
                  IsRefused(Reason::kBadToken));
    }
    EXPECT_THAT(
        Client(server.address(), no_certificate_).Run(generate_, From("pod:b")),
        Succeeds());
    server.Signal(SIGTERM);
    EXPECT_EQ(watch->Next(), "NOT_SERVING");
  }
}

TEST_F(BearerTest, StrangersTakeOnlySixteenConnectionsFromCallers) {
  constexpr int kLimit = 40;
  const ServerProcess server(
      TokenFlags({absl::StrCat("--max_connections=", kLimit)}));
  std::deque<Client> clients;
  std::vector<std::unique_ptr<HealthWatch>> watches;
  for (int i = 0; i < kLimit; ++i) {
    Client& pod = clients.emplace_back(server.address(), no_certificate_);
    ASSERT_THAT(pod.Run(generate_, From("pod:a")), Succeeds());
    ASSERT_EQ(watches.emplace_back(pod.WatchHealth())->Next(), "SERVING");
  }
  for (int i = 0; i < kLimit; ++i) {
    ASSERT_EQ(clients.emplace_back(server.address(), no_certificate_).Health(),
              "SERVING");
  }
  server.Signal(SIGTERM);
  int kept = 0;
  for (const auto& watch : watches) kept += watch->Next() == "NOT_SERVING";
  EXPECT_EQ(kept, kLimit - 16);
}

}  // namespace
}  // namespace isokex::test
