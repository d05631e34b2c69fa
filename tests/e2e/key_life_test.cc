// Moving a key's data, revoking it, and a keyring that a program prints, on
// real servers.

#include <openssl/sha.h>

#include <csignal>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/e2e/support/audit_lines.h"
#include "tests/e2e/support/known_callers.h"
#include "tests/e2e/support/server_process.h"
#include "tests/service/support/matchers.h"

namespace isokex::test {
namespace {

using ::testing::ElementsAre;

class KeyLifeTest : public KnownCallersTest {
 protected:
  using Pair = v1::GenerateKeyPairResponse;

  static std::string Sha256(std::string_view bytes) {
    std::string digest(SHA256_DIGEST_LENGTH, '\0');
    SHA256(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(),
           reinterpret_cast<uint8_t*>(digest.data()));
    return absl::BytesToHexString(digest);
  }

  static std::string Encrypted(Client& client, const Pair& to) {
    v1::Operation operation;
    auto& request = *operation.mutable_encrypt();
    request.set_suite(kXWing);
    request.set_public_key(to.public_key());
    request.set_plaintext("a row");
    return client.Run(operation).encrypt().ciphertext();
  }

  static v1::Operation Decrypt(const Pair& with, std::string_view message) {
    v1::Operation operation;
    auto& request = *operation.mutable_decrypt();
    request.set_suite(kXWing);
    *request.mutable_private_key() = with.private_key();
    request.set_ciphertext(message);
    return operation;
  }

  static v1::Operation Move(const Pair& from, std::string_view ciphertext,
                            const Pair& to, v1::Suite suite = kXWing) {
    v1::Operation operation;
    auto& request = *operation.mutable_reencrypt();
    request.set_suite(suite);
    *request.mutable_private_key() = from.private_key();
    request.set_ciphertext(ciphertext);
    request.set_new_suite(kXWing);
    request.set_new_public_key(to.public_key());
    return operation;
  }

  static Pair NewPair(Client& client, v1::Suite suite = kXWing) {
    return client.Run(GenerateSealed(suite)).generate_key_pair();
  }

  // The rotation job stands first, before the caller that it names.
  static std::string WithRotation(std::string_view recipients) {
    return absl::StrCat(
        R"({"name": "job", "certificates": ["job.test"], "keys_of": ["a"],
        "operations": ["Reencrypt", "SealPrivateKey"], "recipients": [)",
        recipients, R"(]}, {"name": "a", "certificates": ["a.test"]},
        {"name": "b", "certificates": ["b.test"]})");
  }

  void AllowRecipient(const ServerProcess& server, const Pair& to) const {
    WritePolicy(WithRotation(absl::StrCat(
        "\"", absl::AsciiStrToUpper(Sha256(to.public_key())), "\"")));
    ASSERT_TRUE(server.EventuallyLogs("reloaded"));
  }

  const std::string log_ = folder_.PathOf("audit.log");
};

TEST_F(KeyLifeTest, AJobMovesAnothersMessagesWithoutReadingThem) {
  const ServerProcess server(Flags(WithRotation(""), {"--audit_log=" + log_}));
  Client a(server.address(), As("a.test")), b(server.address(), As("b.test"));
  Client job(server.address(), As("job.test"));
  const Pair old = NewPair(a), next = NewPair(a), foreign = NewPair(b);
  const std::vector<std::string> keys = FieldOfEachLine(log_, "key");
  const std::string message = Encrypted(a, old);
  EXPECT_THAT(job.Run(Move(old, message, next)),
              IsRefused(Reason::kOperationNotAllowed, "recipients"));
  AllowRecipient(server, next);

  std::filesystem::remove(log_);
  v1::BatchRequest batch;
  for (const v1::Operation& operation :
       {Move(old, message, next), Move(old, message, foreign),
        Move(foreign, Encrypted(b, foreign), next), Decrypt(old, message)}) {
    *batch.add_operations() = operation;
    batch.mutable_operations()->rbegin()->set_id(
        absl::StrCat("row \"", batch.operations_size(), "\"\n"));
  }
  const v1::BatchResponse response =
      job.Run(batch, {.headers = {{"x-request-id", "run 7"}}}).value();
  EXPECT_THAT(FieldOfEachLine(log_, "outcome"),
              ElementsAre("OK", "OPERATION_NOT_ALLOWED", "BAD_SEALED_KEY",
                          "OPERATION_NOT_ALLOWED"));
  EXPECT_THAT(
      FieldOfEachLine(log_, "id"),
      ElementsAre("row \"1\"\n", "row \"2\"\n", "row \"3\"\n", "row \"4\"\n"));
  EXPECT_THAT(
      FieldOfEachLine(log_, "recipient"),
      ElementsAre(Sha256(next.public_key()), Sha256(foreign.public_key()),
                  Sha256(next.public_key()), ""));
  EXPECT_THAT(FieldOfEachLine(log_, "key"), ElementsAre(keys[0], "", "", ""));
  EXPECT_THAT(FieldOfEachLine(log_, "owner"), ElementsAre("a", "", "", ""));
  EXPECT_THAT(FieldOfEachLine(log_, "caller"), ::testing::Each("job"));
  EXPECT_THAT(FieldOfEachLine(log_, "request_id"), ::testing::Each("run 7"));
  EXPECT_EQ(a.Run(Decrypt(next, response.results(0).reencrypt().ciphertext()))
                .decrypt()
                .plaintext(),
            "a row");

  // The owner may read the message, and so needs no recipients.
  EXPECT_THAT(a.Run(Move(old, message, foreign)), Succeeds());
  EXPECT_FALSE(ReadAuditLines(log_).back().contains("owner"));
}

TEST_F(KeyLifeTest, AJobMovesASikeSecretAndResealsForTheOwner) {
  const ServerProcess server(Flags(WithRotation(""), {"--audit_log=" + log_}));
  Client a(server.address(), As("a.test"));
  Client job(server.address(), As("job.test"));
  constexpr v1::Suite kSike = v1::SUITE_SIKE_P434;
  const Pair old = NewPair(a, kSike);
  Pair next = NewPair(a);
  const auto sent = a.Run(Encapsulate(kSike, old.public_key())).encapsulate();
  const v1::Operation move = Move(old, sent.ciphertext(), next, kSike);
  EXPECT_THAT(job.Run(move),
              IsRefused(Reason::kOperationNotAllowed, "Decapsulate"));
  AllowRecipient(server, next);
  const std::string message = job.Run(move).reencrypt().ciphertext();
  *next.mutable_private_key() =
      job.Run(Seal(kXWing, kNoRole, next.private_key()))
          .seal_private_key()
          .private_key();
  EXPECT_EQ(ReadAuditLines(log_).back()["owner"], "a");
  EXPECT_EQ(a.Run(Decrypt(next, message)).decrypt().plaintext(),
            sent.shared_secret());
}

TEST_F(KeyLifeTest, ARevocationReachesEveryReplicaAndCanBeUndone) {
  const std::vector<std::string> flags = Flags(kTwoCallers);
  const ServerProcess second(flags);
  std::vector<std::string> audited = flags;
  audited.push_back("--audit_log=" + log_);
  const ServerProcess first(audited);
  Client a(first.address(), As("a.test"));
  const v1::PrivateKey raw =
      a.Run(Generate(kXWing)).generate_key_pair().private_key();
  const v1::PrivateKey sealed =
      a.Run(Seal(kXWing, kNoRole, raw)).seal_private_key().private_key();
  const Pair other = NewPair(a);
  const std::string fingerprint = FieldOfEachLine(log_, "key").front();

  const std::string keys = KeyringLine("second") + KeyringLine("first");
  folder_.Write("keyring", absl::StrCat(keys, "!revoked ", fingerprint, "\n"));
  for (const ServerProcess* replica : {&first, &second}) {
    ASSERT_TRUE(replica->EventuallyCounts(1, "isokex_revoked_keys"));
    Client client(replica->address(), As("a.test"));
    EXPECT_THAT(client.Run(Derive(kXWing, kNoRole, other.private_key())),
                Succeeds());
    for (const v1::PrivateKey& key : {raw, sealed}) {
      EXPECT_THAT(client.Run(Derive(kXWing, kNoRole, key)),
                  IsRefused(Reason::kKeyRevoked));
      EXPECT_THAT(client.Run(Seal(kXWing, kNoRole, key)),
                  IsRefused(Reason::kKeyRevoked));
    }
    EXPECT_EQ(replica->Metrics().Sum("isokex_caller_refusals_total",
                                     {"caller=a", "reason=KEY_REVOKED"}),
              4);
  }
  int named = 0;
  for (const nlohmann::json& line : ReadAuditLines(log_)) {
    if (line["outcome"] == "KEY_REVOKED" && line["key"] == fingerprint) ++named;
  }
  EXPECT_EQ(named, 4);

  folder_.Write("keyring", keys);
  for (const ServerProcess* replica : {&first, &second}) {
    ASSERT_TRUE(replica->EventuallyCounts(0, "isokex_revoked_keys"));
    EXPECT_THAT(Client(replica->address(), As("a.test"))
                    .Run(Derive(kXWing, kNoRole, sealed)),
                Succeeds());
  }
}

class KeyringCommandServerTest : public KnownCallersTest {
 protected:
  // The server's command runs this script, which can be replaced at any time.
  std::string WriteScript(std::string_view script) const {
    return folder_.Write("the script", script);
  }

  std::vector<std::string> CommandFlags() const {
    std::vector<std::string> flags = Flags(kTwoCallers);
    flags.insert(flags.end(),
                 {"--keyring=", "--require_sealed_keys",
                  absl::StrCat("--keyring_command=/bin/sh '",
                               folder_.PathOf("the script"), "'")});
    return flags;
  }

  static std::string Printing(std::string_view text) {
    return absl::StrCat("echo '", text, "'\n");
  }
};

TEST_F(KeyringCommandServerTest, AFailureKeepsTheOldKeyringAndShowsNoOutput) {
  WriteScript(Printing("SECRET"));
  ServerProcess unstarted(CommandFlags());
  EXPECT_EQ(unstarted.ExitCode(), 1);
  EXPECT_THAT(unstarted.Output(), ::testing::HasSubstr("--keyring_command: "));

  WriteScript(Printing(KeyringLine("first")));
  const ServerProcess server(CommandFlags());
  Client a(server.address(), As("a.test"));
  const v1::Operation use =
      Derive(kXWing, kNoRole,
             a.Run(GenerateSealed(kXWing)).generate_key_pair().private_key());
  int failures = 0;
  for (const std::string& script :
       {Printing("SECRET"), std::string("echo SECRET >&2"),
        Printing(KeyringLine("other")) + "exit 3"}) {
    WriteScript(script);
    server.Signal(SIGHUP);
    ASSERT_TRUE(
        server.EventuallyCounts(++failures, "isokex_reloads_total",
                                {"source=keyring_command", "result=failure"}));
    EXPECT_EQ(server.Metrics().Sum("isokex_last_reload_successful",
                                   {"source=keyring_command"}),
              0);
    EXPECT_THAT(a.Run(use), Succeeds());
  }
  ASSERT_TRUE(server.EventuallyLogs("exited with 3"));
  EXPECT_FALSE(
      absl::StrContains(unstarted.Output() + server.Output(), "SECRET"));

  WriteScript(Printing(KeyringLine("first")));
  server.Signal(SIGHUP);
  EXPECT_TRUE(server.EventuallyCounts(1, "isokex_last_reload_successful",
                                      {"source=keyring_command"}));
  WriteScript(Printing(KeyringLine("second")));
  server.Signal(SIGHUP);
  ASSERT_TRUE(server.EventuallyCounts(1, "isokex_sealing_key_current",
                                      {"key_id=second"}));
  EXPECT_THAT(a.Run(use), IsRefused(Reason::kSealingKeyUnavailable));
}

TEST_F(KeyringCommandServerTest, AHangingCommandHoldsNothingUp) {
  WriteScript(Printing(KeyringLine("first")));
  ServerProcess server(CommandFlags());
  const std::string pid_file = folder_.PathOf("pid");
  WriteScript(absl::StrCat("echo $$ >", pid_file, "; exec /bin/sleep 60"));
  server.Signal(SIGHUP);
  ASSERT_TRUE(Eventually([&] { return !ReadWholeFile(pid_file).empty(); }));
  const std::string program =
      absl::StrCat("/proc/", std::stoi(ReadWholeFile(pid_file)));

  WritePolicy(R"({"name": "c", "certificates": ["c.test"]})");
  ASSERT_TRUE(server.EventuallyLogs(R"(reloaded source="policy")"));
  EXPECT_THAT(
      Client(server.address(), As("c.test")).Run(GenerateSealed(kXWing)),
      Succeeds());
  EXPECT_TRUE(std::filesystem::exists(program));
  server.Signal(SIGTERM);
  EXPECT_EQ(server.ExitCode(), 0);
  EXPECT_FALSE(std::filesystem::exists(program));
}

}  // namespace
}  // namespace isokex::test
