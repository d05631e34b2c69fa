#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <string>

#include "tests/e2e/support/client.h"
#include "tests/e2e/support/server_process.h"
#include "tests/service/support/matchers.h"
#include "tests/service/support/operations.h"
#include "tests/service/support/scratch_folder.h"

namespace isokex::test {
namespace {

// A server with a keyring file of its own.
class Replica {
 public:
  explicit Replica(const std::string& keyring,
                   const std::string& flag = "--workers=1")
      : server_({"--keyring=" + folder_.Write("keyring", keyring), flag}) {}

  void Reload(const std::string& keyring,
              const char* result = "result=success") {
    const double before =
        server_.Metrics().Sum("isokex_reloads_total", {result});
    folder_.Write("keyring", keyring);
    ASSERT_TRUE(server_.EventuallyCounts(before + 1, "isokex_reloads_total",
                                         {"source=keyring", result}));
  }

  v1::Result Run(const v1::Operation& operation) {
    return client_.Run(operation);
  }
  v1::PrivateKey NewKey(uint32_t ttl_seconds = 0) {
    return Run(GenerateSealed(kXWing, kNoRole, ttl_seconds))
        .generate_key_pair()
        .private_key();
  }
  v1::Result Use(const v1::PrivateKey& key) {
    return Run(Derive(kXWing, kNoRole, key));
  }
  const ServerProcess& server() const { return server_; }

 private:
  ScratchFolder folder_;
  ServerProcess server_;
  Client client_{server_.address()};
};

TEST(SealingTest, AKeySealedByOneReplicaWorksOnAnother) {
  Replica first(KeyringLine("a"));
  Replica second(KeyringLine("a"));
  const auto pair = first.Run(GenerateSealed(kXWing)).generate_key_pair();
  ASSERT_TRUE(pair.private_key().has_sealed());
  const auto sent =
      first.Run(Encapsulate(kXWing, pair.public_key())).encapsulate();
  const v1::Result opened =
      second.Run(Decapsulate(kXWing, pair.private_key(), sent.ciphertext()));
  ASSERT_THAT(opened, Succeeds());
  EXPECT_EQ(opened.decapsulate().shared_secret(), sent.shared_secret());
}

TEST(SealingTest, RotationInThreeStepsSurvivesStaggeredReloads) {
  const std::string old_line = KeyringLine("k1");
  const std::string new_line = KeyringLine("k2");
  std::array<Replica, 2> replicas = {Replica(old_line), Replica(old_line)};
  const v1::PrivateKey old_key = replicas[0].NewKey();
  const std::string public_key =
      replicas[0].Use(old_key).derive_public_key().public_key();
  v1::PrivateKey stored = old_key;

  const auto roll_out = [&](const std::string& keyring) {
    for (Replica& reloading : replicas) {
      reloading.Reload(keyring);
      for (Replica& opener : replicas) {
        EXPECT_EQ(opener.Use(stored).derive_public_key().public_key(),
                  public_key);
        for (Replica& sealer : replicas)
          EXPECT_THAT(opener.Use(sealer.NewKey()), Succeeds());
      }
    }
  };
  roll_out(old_line + new_line);
  MetricsPage page = replicas[1].server().Metrics();
  EXPECT_EQ(page.Sum("isokex_sealing_key_current", {"key_id=k1"}), 1);
  EXPECT_THAT(page.text(), ::testing::HasSubstr(
                               "isokex_sealing_key_current{key_id=\"k2\"} 0"));
  EXPECT_EQ(
      page.Sum("isokex_sealing_key_uses_total", {"key_id=k1", "use=seal"}), 4);
  EXPECT_EQ(
      page.Sum("isokex_sealing_key_uses_total", {"key_id=k1", "use=open"}), 6);
  EXPECT_EQ(page.Sum("isokex_sealing_key_uses_total", {"key_id=k2"}), 0);

  roll_out(new_line + old_line);
  stored = replicas[0]
               .Run(Seal(kXWing, kNoRole, stored))
               .seal_private_key()
               .private_key();
  roll_out(new_line);

  EXPECT_THAT(replicas[1].Use(old_key),
              IsRefused(Reason::kSealingKeyUnavailable, "'k1'"));
  page = replicas[1].server().Metrics();
  EXPECT_EQ(page.Sum("isokex_sealing_key_current", {"key_id=k2"}), 1);
  EXPECT_THAT(page.text(), ::testing::Not(::testing::HasSubstr("k1")));
}

TEST(SealingTest, ABadKeyringLeavesTheOldOneServing) {
  Replica replica("\xEF\xBB\xBF# Keys\r\n\r\n" + KeyringLine("a"));
  const v1::PrivateKey key = replica.NewKey();
  replica.Reload(KeyringLine("b") + "c not-base64!\n", "result=failure");
  EXPECT_TRUE(replica.server().EventuallyLogs("line 2"));
  EXPECT_EQ(replica.server().Metrics().Sum("isokex_last_reload_successful"), 0);
  EXPECT_THAT(replica.Use(key), Succeeds());
  replica.Reload(KeyringLine("a"));
  EXPECT_EQ(replica.server().Metrics().Sum("isokex_last_reload_successful"), 1);
}

TEST(SealingTest, ChangingAnyByteMakesAKeyFail) {
  Replica replica(KeyringLine("a"));
  const std::string sealed = replica.NewKey().sealed();
  ASSERT_THAT(replica.Use(Sealed(sealed)), Succeeds());
  for (size_t i = 0; i < sealed.size(); ++i) {
    std::string altered = sealed;
    altered[i] ^= 2;
    // Byte 2 is the id.
    EXPECT_THAT(replica.Use(Sealed(altered)),
                IsRefused(i == 2 ? Reason::kSealingKeyUnavailable
                                 : Reason::kBadSealedKey))
        << i;
  }
}

TEST(SealingTest, AKeyIsBoundToItsSuiteRoleAndExpiry) {
  Replica replica(KeyringLine("a"));
  const v1::PrivateKey key =
      replica.Run(GenerateSealed(v1::SUITE_SIDH_P503, v1::ROLE_ALICE))
          .generate_key_pair()
          .private_key();
  EXPECT_THAT(replica.Run(Derive(v1::SUITE_SIDH_P503, v1::ROLE_ALICE, key)),
              Succeeds());
  EXPECT_THAT(replica.Run(Derive(v1::SUITE_SIDH_P503, v1::ROLE_BOB, key)),
              IsRefused(Reason::kBadSealedKey));
  EXPECT_THAT(
      replica.Run(Derive(v1::SUITE_SIDH_P503_COMPRESSED, v1::ROLE_ALICE, key)),
      IsRefused(Reason::kBadSealedKey));

  const v1::PrivateKey brief = replica.NewKey(1);
  EXPECT_TRUE(Eventually([&] { return replica.Use(brief).has_failure(); }));
  EXPECT_THAT(replica.Use(brief), IsRefused(Reason::kSealedKeyExpired));
}

TEST(SealingTest, RawKeysCanBeRefusedExceptForImport) {
  Replica replica(KeyringLine("a"), "--require_sealed_keys");
  const v1::PrivateKey raw = Raw(std::string(32, 'k'));
  EXPECT_THAT(replica.Run(Generate(kXWing)),
              IsRefused(Reason::kSealingRequired));
  EXPECT_THAT(replica.Use(raw), IsRefused(Reason::kSealingRequired));
  const v1::Result used = replica.Use(
      replica.Run(Seal(kXWing, kNoRole, raw)).seal_private_key().private_key());
  ASSERT_THAT(used, Succeeds());
  EXPECT_EQ(used.SerializeAsString(),
            Replica(KeyringLine("b")).Use(raw).SerializeAsString());

  v1::Operation unchecked =
      Agree(v1::SUITE_SIDH_P434, v1::ROLE_BOB, Sealed("key"), "peer");
  unchecked.mutable_compute_shared_secret()->set_skip_validation(true);
  EXPECT_THAT(replica.Run(unchecked),
              IsRefused(Reason::kBadField, "skip_validation"));
}

TEST(SealingTest, AWorkerChecksAKeyBeforeItIsSealed) {
  Replica replica(KeyringLine("a"));
  constexpr v1::Suite kRight = v1::SUITE_SIKE_P503_ROUND1;
  constexpr v1::Suite kWrong = v1::SUITE_SIKE_P503;
  const v1::PrivateKey key =
      replica.Run(Generate(kRight)).generate_key_pair().private_key();
  const v1::Result derived = replica.Run(Derive(kWrong, kNoRole, key));
  ASSERT_TRUE(derived.has_failure());
  EXPECT_THAT(
      replica.Run(Seal(kWrong, kNoRole, key)),
      IsRefused(ReasonOf(StatusOf(derived)), derived.failure().message()));
  EXPECT_THAT(replica.Run(Seal(kRight, kNoRole, key)), Succeeds());
  EXPECT_EQ(replica.server().Metrics().Sum(
                "isokex_compute_duration_seconds_count",
                {"operation=SealPrivateKey", "suite=SIKE_P503_ROUND1"}),
            1);
}

}  // namespace
}  // namespace isokex::test
