#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <openssl/ssl.h>

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "tests/e2e/support/client.h"
#include "tests/e2e/support/server_process.h"
#include "tests/e2e/support/tcp_connection.h"
#include "tests/service/support/certificates.h"
#include "tests/service/support/matchers.h"
#include "tests/service/support/operations.h"
#include "tests/service/support/scratch_folder.h"

namespace isokex::test {
namespace {

constexpr const char* kExpiry =
    "isokex_tls_certificate_expiry_timestamp_seconds";

struct Handshake {
  bool completed = false;
  std::string version;
  std::string group;
  std::string subject;
};

// gRPC's client shows none of this, so OpenSSL's asks.
Handshake Shake(const std::string& address, int max_version = TLS1_3_VERSION,
                const char* groups = "*X25519:*X25519MLKEM768") {
  const TcpConnection connection(address);
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> context(
      SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
  const std::unique_ptr<SSL, decltype(&SSL_free)> owner(SSL_new(context.get()),
                                                        SSL_free);
  SSL* const ssl = owner.get();
  SSL_set_max_proto_version(ssl, max_version);
  SSL_set1_groups_list(ssl, groups);
  SSL_set_alpn_protos(ssl, AsBytes("\x02h2").data(), 3);
  SSL_set_fd(ssl, connection.descriptor());
  if (SSL_connect(ssl) != 1) return {};
  char subject[256] = {};
  X509_NAME_oneline(X509_get_subject_name(SSL_get0_peer_certificate(ssl)),
                    subject, sizeof(subject));
  return {true, SSL_get_version(ssl), SSL_get0_group_name(ssl), subject};
}

class TlsTest : public ::testing::Test {
 protected:
  TlsTest() {
    Mount(ServerIdentity("first"), authority_.certificate);
    for (const char* name : {"tls.crt", "tls.key", "ca.crt"}) {
      folder_.Link(name, absl::StrCat("..data/", name));
    }
  }

  // As Kubernetes updates a Secret: a new folder, and one symlink swapped.
  void Mount(const Identity& identity, const std::string& client_ca) {
    const std::string version = absl::StrCat("..", ++mounts_);
    folder_.Write(version + "/tls.crt", identity.certificate);
    folder_.Write(version + "/tls.key", identity.key);
    folder_.Write(version + "/ca.crt", client_ca);
    folder_.Link("..data", version);
  }

  Identity ServerIdentity(const std::string& name,
                          absl::Time expiry = absl::Now() +
                                              absl::Hours(1)) const {
    return Issue(authority_,
                 {name, "IP:127.0.0.1", absl::Now() - absl::Hours(2), expiry});
  }
  std::vector<std::string> TlsFlags(std::vector<std::string> flags = {}) const {
    flags.push_back("--tls_cert=" + folder_.PathOf("tls.crt"));
    flags.push_back("--tls_key=" + folder_.PathOf("tls.key"));
    return flags;
  }
  std::vector<std::string> MutualFlags(
      std::vector<std::string> flags = {}) const {
    flags.push_back("--tls_client_ca=" + folder_.PathOf("ca.crt"));
    return TlsFlags(flags);
  }
  ClientOptions As(const Identity& identity) const {
    return {authority_.certificate, identity.certificate, identity.key};
  }
  ClientOptions Named(const std::string& names) const {
    return As(Issue(authority_, {"billing.test", names}));
  }

  const Identity authority_ = MakeAuthority({"authority"});
  ScratchFolder folder_;
  int mounts_ = 0;
};

TEST_F(TlsTest, SpeaksOnlyTls13AndPrefersTheHybridGroup) {
  const ServerProcess server(TlsFlags({"--probe_listen=127.0.0.1:0"}));
  EXPECT_THAT(Client(server.address(), As({})).Run(Generate(v1::SUITE_X_WING)),
              Succeeds());
  const Handshake handshake = Shake(server.address());
  EXPECT_EQ(handshake.version, "TLSv1.3");
  EXPECT_EQ(handshake.group, "X25519MLKEM768");
  EXPECT_TRUE(Shake(server.address(), TLS1_3_VERSION, "X25519").completed);
  EXPECT_FALSE(
      Shake(server.address(), TLS1_2_VERSION, "X25519:P-256").completed);
  EXPECT_EQ(Client(server.address()).Health(), "UNAVAILABLE");
  EXPECT_EQ(Client(server.Setting("probe_listen")).Health(), "SERVING");
}

TEST_F(TlsTest, ServesAChainAndReportsItsEarliestExpiry) {
  const absl::Time soon = absl::Now() + absl::Minutes(30);
  const Identity middle =
      Issue(authority_,
            {.common_name = "middle", .not_after = soon, .intermediate = true});
  const Identity leaf = Issue(middle, {"leaf", "IP:127.0.0.1"});
  Mount({leaf.certificate + middle.certificate, leaf.key}, "");
  const ServerProcess server(TlsFlags());
  EXPECT_EQ(Client(server.address(), As({})).Health(), "SERVING");
  EXPECT_EQ(server.Metrics().Sum(kExpiry), absl::ToUnixSeconds(soon));
}

TEST_F(TlsTest, MutualTlsNeedsAValidCertificateFromTheAuthority) {
  const ServerProcess server(MutualFlags());
  const auto health = [&](const Identity& identity) {
    return Client(server.address(), As(identity)).Health();
  };
  EXPECT_EQ(health(Issue(authority_, {"client"})), "SERVING");
  EXPECT_EQ(health({}), "UNAVAILABLE");
  EXPECT_EQ(health(Issue(MakeAuthority({"authority"}), {"client"})),
            "UNAVAILABLE");
  EXPECT_EQ(health(ServerIdentity("expired", absl::Now() - absl::Hours(1))),
            "UNAVAILABLE");
}

TEST_F(TlsTest, OnlyAllowedNamesMayCall) {
  const ServerProcess server(
      MutualFlags({"--allowed_clients=billing.test,spiffe://test/web"}));
  for (const char* names :
       {"DNS:Billing.Test", "DNS:pod-1.test,URI:spiffe://test/web"}) {
    EXPECT_THAT(
        Client(server.address(), Named(names)).Run(Generate(v1::SUITE_X_WING)),
        Succeeds());
  }
  // The common name, which is "billing.test" in each, counts for nothing.
  for (const char* names : {"", "DNS:*.test", "DNS:billing.test.other",
                            "URI:spiffe://test/web/x"}) {
    Client stranger(server.address(), Named(names));
    EXPECT_THAT(stranger.Run(Generate(v1::SUITE_X_WING)),
                IsRefused(Reason::kCallerNotAllowed));
    EXPECT_THAT(stranger.Run(v1::BatchRequest()),
                IsRefused(Reason::kCallerNotAllowed));
    EXPECT_THAT(stranger.ListSuites(), IsRefused(Reason::kCallerNotAllowed));
    EXPECT_EQ(stranger.Health(), "SERVING");
  }
  const MetricsPage page = server.Metrics();
  constexpr const char* kName = "isokex_client_operations_total";
  EXPECT_EQ(page.Sum(kName, {"client=billing.test", "suite=X_WING"}), 1);
  EXPECT_EQ(page.Sum(kName, {"client=spiffe://test/web", "suite=X_WING"}), 1);
  EXPECT_EQ(page.Sum(kName), 2);
}

TEST_F(TlsTest, ASealedKeyBelongsToTheFirstEntryThatItsCallerMatches) {
  const ServerProcess server(
      MutualFlags({"--allowed_clients=billing.test,web.test",
                   "--keyring=" + folder_.Write("keys", KeyringLine("a"))}));
  const v1::Operation use =
      Derive(v1::SUITE_X_WING, kNoRole,
             Client(server.address(), Named("DNS:pod-1.test,DNS:billing.test"))
                 .Run(GenerateSealed(v1::SUITE_X_WING))
                 .generate_key_pair()
                 .private_key());
  EXPECT_THAT(Client(server.address(),
                     Named("DNS:pod-2.test,DNS:web.test,DNS:billing.test"))
                  .Run(use),
              Succeeds());
  EXPECT_THAT(
      Client(server.address(), Named("DNS:pod-1.test,DNS:web.test")).Run(use),
      IsRefused(Reason::kBadSealedKey));
}

TEST_F(TlsTest, ASwappedSymlinkReloadsTheCertificate) {
  const ServerProcess server(TlsFlags());
  Client connected(server.address(), As({}));
  ASSERT_EQ(connected.Health(), "SERVING");
  EXPECT_EQ(Shake(server.address()).subject, "/CN=first");

  const absl::Time expiry = absl::Now() + absl::Hours(7);
  Mount(ServerIdentity("second", expiry), "");
  ASSERT_TRUE(server.EventuallyCounts(1, "isokex_reloads_total",
                                      {"source=tls", "result=success"}));
  EXPECT_EQ(Shake(server.address()).subject, "/CN=second");
  EXPECT_EQ(server.Metrics().Sum(kExpiry, {"certificate=server"}),
            absl::ToUnixSeconds(expiry));
  EXPECT_EQ(connected.Health(), "SERVING");
}

TEST_F(TlsTest, TheClientAuthorityReloads) {
  const ServerProcess server(MutualFlags());
  const Identity successor = MakeAuthority({"successor"});
  Mount(ServerIdentity("first"), successor.certificate);
  ASSERT_TRUE(
      server.EventuallyCounts(1, "isokex_reloads_total", {"result=success"}));
  EXPECT_EQ(Client(server.address(), As(Issue(successor, {"new"}))).Health(),
            "SERVING");
  EXPECT_EQ(Client(server.address(), Named("")).Health(), "UNAVAILABLE");
}

TEST_F(TlsTest, BadFilesLeaveTheOldOnesServing) {
  const ServerProcess server(MutualFlags());
  const double expiry = server.Metrics().Sum(kExpiry);
  const Identity good = ServerIdentity("second");
  const std::string& ca = authority_.certificate;
  const struct {
    Identity identity;
    std::string client_ca;
    const char* logged;
  } cases[] = {
      {{"junk", good.key}, ca, "--tls_cert holds no PEM certificate"},
      {{good.certificate + ca.substr(0, 200), good.key},
       ca,
       "certificate 2 is damaged"},
      {{good.certificate, ""}, ca, "--tls_key holds no unencrypted PEM key"},
      {{good.certificate, Encrypted(good.key)}, ca, "no unencrypted PEM key"},
      {{good.certificate, authority_.key}, ca, "--tls_key is not the key"},
      {ServerIdentity("old", absl::Now() - absl::Hours(1)), ca,
       "--tls_cert expired"},
      {good, "junk", "--tls_client_ca holds no PEM certificate"},
      {good,
       MakeAuthority({.common_name = "future",
                      .not_before = absl::Now() + absl::Hours(1)})
           .certificate,
       "--tls_client_ca is not valid until"},
  };
  double failures = 0;
  for (const auto& bad : cases) {
    const size_t earlier = server.Output().size();
    Mount(bad.identity, bad.client_ca);
    ASSERT_TRUE(server.EventuallyCounts(++failures, "isokex_reloads_total",
                                        {"result=failure"}));
    EXPECT_TRUE(Eventually([&] {
      return server.Output().find(bad.logged, earlier) != std::string::npos;
    })) << bad.logged;
    EXPECT_EQ(Shake(server.address()).subject, "/CN=first");
    EXPECT_EQ(Client(server.address(), Named("")).Health(), "SERVING");
    EXPECT_EQ(server.Metrics().Sum(kExpiry), expiry);
  }
  Mount(good, ca);
  ASSERT_TRUE(server.EventuallyCounts(1, "isokex_last_reload_successful"));
  EXPECT_EQ(Shake(server.address()).subject, "/CN=second");
}

TEST_F(TlsTest, OldConnectionsAreReplacedWithoutAFailedCall) {
  const ServerProcess server(
      TlsFlags({"--max_connection_age_seconds=1", "--log_level=debug"}));
  Client client(server.address(), As({}));
  std::set<std::string> peers;
  EXPECT_TRUE(Eventually([&] {
    EXPECT_THAT(client.Run(Generate(v1::SUITE_X_WING)), Succeeds());
    const std::string log = server.Output();
    if (const size_t start = log.rfind("peer="); start != std::string::npos) {
      peers.insert(log.substr(start, log.find_first_of(" \n", start) - start));
    }
    return peers.size() >= 3;
  }));
}

TEST_F(TlsTest, FailedHandshakesCannotFloodTheLog) {
  const ServerProcess server(TlsFlags());
  for (int i = 0; i < 300; ++i)
    Shake(server.address(), TLS1_2_VERSION, "X25519:P-256");
  EXPECT_TRUE(server.EventuallyLogs("gRPC reports"));
  EXPECT_GT(server.Metrics().Sum("isokex_log_lines_suppressed_total"), 0);
}

}  // namespace
}  // namespace isokex::test
