// Tests Reencrypt, and the rules by which one caller acts for others: its
// recipients, the keys of other callers, and revoked keys.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "keys/fingerprint.h"
#include "operations/pipeline.h"
#include "proto/mapping/answers.h"
#include "proto/mapping/methods.h"
#include "tests/service/support/matchers.h"
#include "tests/service/support/operations.h"

namespace isokex::test {
namespace {

struct Pair {
  v1::Suite suite;
  v1::PrivateKey private_key;
  std::string public_key;
};

class ReencryptTest : public ::testing::Test {
 protected:
  ReencryptTest() { pipeline_.UseKeyrings(keyring_); }

  v1::Result Run(const v1::Operation& operation, const Caller& caller = {}) {
    return Answer(pipeline_, executor_, operation, caller);
  }
  Pair Make(v1::Suite suite) {
    const auto made = Run(Generate(suite)).generate_key_pair();
    return {suite, made.private_key(), made.public_key()};
  }
  v1::PrivateKey SealedFor(const Caller& caller, const Pair& pair) {
    return Run(Seal(pair.suite, kNoRole, pair.private_key), caller)
        .seal_private_key()
        .private_key();
  }
  std::string Encrypted(const Pair& to, const std::string& plaintext) {
    v1::Operation operation;
    v1::EncryptRequest& request = *operation.mutable_encrypt();
    request.set_suite(to.suite);
    request.set_public_key(to.public_key);
    request.set_plaintext(plaintext);
    return Run(operation).encrypt().ciphertext();
  }
  static v1::Operation Move(const Pair& from, const std::string& ciphertext,
                            const Pair& to) {
    v1::Operation operation;
    v1::ReencryptRequest& request = *operation.mutable_reencrypt();
    request.set_suite(from.suite);
    *request.mutable_private_key() = from.private_key;
    request.set_ciphertext(ciphertext);
    request.set_new_suite(to.suite);
    request.set_new_public_key(to.public_key);
    return operation;
  }
  // Returns the plaintext of a Reencrypt's result, or else the fault.
  std::string Opened(const Pair& pair, const v1::Result& moved) {
    if (moved.has_failure()) return moved.failure().message();
    v1::Operation operation;
    v1::DecryptRequest& request = *operation.mutable_decrypt();
    request.set_suite(pair.suite);
    *request.mutable_private_key() = pair.private_key;
    request.set_ciphertext(moved.reencrypt().ciphertext());
    const v1::Result result = Run(operation);
    return result.has_failure() ? result.failure().message()
                                : result.decrypt().plaintext();
  }
  void Revoke(const Pair& pair, const std::string& keys = KeyringLine("a")) {
    keyring_->Set(*Keyring::Parse(
        absl::StrCat(keys, "!revoked ",
                     *KeyFingerprint(static_cast<Suite>(pair.suite), {},
                                     AsBytes(pair.private_key.raw())))));
  }

  std::shared_ptr<HeldKeyring> keyring_ =
      std::make_shared<HeldKeyring>(*Keyring::Parse(KeyringLine("a")));
  Executor executor_ = Executor::Create().value();
  Pipeline pipeline_;
  const Pair old_ = Make(v1::SUITE_X_WING);
  const Pair new_ = Make(v1::SUITE_X_WING);
};

TEST_F(ReencryptTest, MovesMessagesOfAnyLengthBetweenAllSuitesOfHpke) {
  const std::vector<Pair> pairs = {old_, Make(v1::SUITE_ML_KEM_768),
                                   Make(v1::SUITE_ML_KEM_1024),
                                   Make(v1::SUITE_X25519)};
  for (const Pair& from : pairs) {
    for (const Pair& to : pairs) {
      for (const size_t size : {0, 5, 65536}) {
        const std::string text(size, 'm');
        const v1::Operation move = Move(from, Encrypted(from, text), to);
        const v1::Result moved = Run(move);
        EXPECT_EQ(Opened(to, moved), text);
        EXPECT_LE(moved.reencrypt().ciphertext().size(),
                  pipeline_.Prepare(ReadRequest(move)).MostResponseBytes());
      }
    }
  }
}

TEST_F(ReencryptTest, ReturnsNothingButTheCiphertext) {
  const Pair sike = Make(v1::SUITE_SIKE_P434);
  const auto sent = Run(Encapsulate(sike.suite, sike.public_key)).encapsulate();
  for (const v1::Operation& move : {Move(old_, Encrypted(old_, "text"), new_),
                                    Move(sike, sent.ciphertext(), new_)}) {
    const OperationRequest request = ReadRequest(move);
    const auto finished = pipeline_.Run(executor_, {&request, 1});
    const Response& response = finished.front().response;
    EXPECT_FALSE(response.ciphertext.empty());
    EXPECT_TRUE(response.plaintext.empty() && response.shared_secret.empty());
  }
}

TEST_F(ReencryptTest, EachCallOfAPassHasItsOwnRecipientDerivationAndFault) {
  const Pair sike = Make(v1::SUITE_SIKE_P434);
  const std::vector<Pair> pairs = {new_, Make(v1::SUITE_X25519), old_};
  v1::BatchRequest batch;
  std::vector<std::string> secrets;
  for (int i = 0; i < 11; ++i) {
    v1::Operation send = Encapsulate(sike.suite, sike.public_key);
    if (i % 2 == 1)
      send.mutable_encapsulate()->mutable_derive()->set_length(i * 90);
    auto sent = Run(send).encapsulate();
    secrets.push_back(sent.shared_secret());
    if (i == 4) sent.mutable_ciphertext()->back() ^= 1;
    *batch.add_operations() = Move(sike, sent.ciphertext(), pairs[i % 3]);
    auto& request = *batch.mutable_operations(i)->mutable_reencrypt();
    if (i % 2 == 1) request.mutable_derive()->set_length(i * 90);
    if (i == 6) request.mutable_new_public_key()->assign(1216, '\xff');
  }
  const v1::BatchResponse reply = Answer(pipeline_, executor_, batch);
  for (int i = 0; i < 11; ++i) {
    if (i == 4 || i == 6) continue;
    EXPECT_EQ(Opened(pairs[i % 3], reply.results(i)), secrets[i]) << i;
  }
  EXPECT_THAT(reply.results(4), IsRefused(Reason::kDecryptionFailed));
  EXPECT_THAT(reply.results(6), IsRefused(Reason::kNonCanonical,
                                          "new_public_key is not canonical"));
}

TEST_F(ReencryptTest, WhoMayNotReadMovesOnlyToItsRecipients) {
  const Pair sike = Make(v1::SUITE_SIKE_P434);
  const std::string ciphertext =
      Run(Encapsulate(sike.suite, sike.public_key)).encapsulate().ciphertext();
  const v1::Operation message = Move(old_, Encrypted(old_, "text"), new_);
  const v1::Operation secret = Move(sike, ciphertext, new_);
  const std::string digest = PublicKeyDigest(AsBytes(new_.public_key));
  const auto is_denied = IsRefused(Reason::kOperationNotAllowed, digest);

  Caller job = {.name = "job", .operations = {"Reencrypt"}};
  EXPECT_THAT(Run(message, job), is_denied);
  job.recipients = {PublicKeyDigest(AsBytes(old_.public_key))};
  EXPECT_THAT(Run(message, job), is_denied);
  job.operations = {"Reencrypt", "Decrypt"};
  EXPECT_THAT(Run(message, job), Succeeds());
  EXPECT_THAT(Run(secret, job), is_denied);
  job.operations = {"Reencrypt", "Decapsulate"};
  EXPECT_THAT(Run(message, job), is_denied);
  EXPECT_THAT(Run(secret, job), Succeeds());
  job.operations = {"Reencrypt"};
  job.recipients.push_back(digest);
  EXPECT_THAT(Run(message, job), Succeeds());
  EXPECT_THAT(Run(secret, job), Succeeds());
  job.suites = {Suite::kSikeP434};
  EXPECT_THAT(Run(secret, job),
              IsRefused(Reason::kOperationNotAllowed, "on X_WING"));
}

TEST_F(ReencryptTest, TheNewSuiteMustBeOnOffer) {
  const Pipeline strict({.suites = {.min_security = Security::kPostQuantum}});
  const v1::Operation move =
      Move(old_, Encrypted(old_, "text"), Make(v1::SUITE_X25519));
  EXPECT_THAT(Answer(strict, executor_, move),
              IsRefused(Reason::kSuiteDisabled, "X25519"));
}

TEST_F(ReencryptTest, AKeyOfAnotherCallerOpensAndKeepsItsOwner) {
  const Caller web = {.name = "web"};
  Caller job = {.name = "job"};
  const v1::PrivateKey key = SealedFor({.name = "shop"}, old_);
  const auto use = [](const v1::PrivateKey& sealed) {
    return Derive(v1::SUITE_X_WING, kNoRole, sealed);
  };
  EXPECT_THAT(Run(use(key), job), IsRefused(Reason::kBadSealedKey));
  job.keys_of = {{"mail"}, {"web", {"shop"}}};
  EXPECT_EQ(Run(use(key), job).derive_public_key().public_key(),
            old_.public_key);
  EXPECT_EQ(pipeline_.Prepare(ReadRequest(use(key)), job).owner, "web");

  const v1::PrivateKey resealed = SealedFor(job, {old_.suite, key});
  EXPECT_THAT(Run(use(resealed), web), Succeeds());
  EXPECT_THAT(Run(use(resealed), {.name = "job"}),
              IsRefused(Reason::kBadSealedKey));
  const v1::PrivateKey own = SealedFor(job, old_);
  EXPECT_EQ(pipeline_.Prepare(ReadRequest(use(own)), job).owner, "");
  EXPECT_THAT(Run(use(own), web), IsRefused(Reason::kBadSealedKey));

  job.operations = {"Reencrypt"};
  EXPECT_THAT(Run(use(key), job), IsRefused(Reason::kOperationNotAllowed));
}

TEST_F(ReencryptTest, ARevokedKeyFailsRawAndUnderEverySealingKey) {
  const std::string both = KeyringLine("b") + KeyringLine("a");
  const v1::PrivateKey under_a = SealedFor({}, old_);
  keyring_->Set(*Keyring::Parse(both));
  const v1::PrivateKey under_b = SealedFor({}, old_);
  const std::string message = Encrypted(old_, "text");
  Revoke(old_, both);
  for (const v1::PrivateKey& key : {old_.private_key, under_a, under_b}) {
    for (const v1::Operation& operation :
         {Derive(old_.suite, kNoRole, key), Seal(old_.suite, kNoRole, key),
          Move({old_.suite, key}, message, new_)}) {
      EXPECT_THAT(Run(operation), IsRefused(Reason::kKeyRevoked));
      // The audit log names the key that was refused.
      EXPECT_EQ(AsString(pipeline_.Prepare(ReadRequest(operation)).given_key()),
                old_.private_key.raw());
    }
  }
  EXPECT_THAT(Run(Derive(new_.suite, kNoRole, new_.private_key)), Succeeds());
  EXPECT_THAT(Run(Derive(old_.suite, kNoRole, Raw("short"))),
              IsRefused(Reason::kBadPrivateKey));
  keyring_->Set(*Keyring::Parse(both));
  EXPECT_THAT(Run(Derive(old_.suite, kNoRole, under_a)), Succeeds());
}

TEST_F(ReencryptTest, NoOtherSpellingOfARevokedKeyPasses) {
  const Pair x25519 = Make(v1::SUITE_X25519);
  std::string unclamped = x25519.private_key.raw();
  unclamped.front() ^= 1;
  Revoke(x25519);
  EXPECT_THAT(Run(Derive(x25519.suite, kNoRole, Raw(unclamped))),
              IsRefused(Reason::kKeyRevoked));

  const Pair sike = Make(v1::SUITE_SIKE_P434);
  const std::string& whole = sike.private_key.raw();
  const std::string cut =
      whole.substr(0, whole.size() - sike.public_key.size());
  Revoke(sike);
  EXPECT_THAT(Run(Derive(sike.suite, kNoRole, Raw(cut))),
              IsRefused(Reason::kKeyRevoked));
}

// More keys than a thread remembers the fingerprints of.
TEST_F(ReencryptTest, OnlyTheListedKeysAreRevoked) {
  std::string text = KeyringLine("a");
  const auto key = [](int number) { return std::string(64, number); };
  for (int i = 0; i < 200; i += 2) {
    absl::StrAppend(&text, "!revoked ",
                    *KeyFingerprint(Suite::kMlKem768, {}, AsBytes(key(i))),
                    "\n");
  }
  keyring_->Set(*Keyring::Parse(text));
  for (int i = 0; i < 200; ++i) {
    const v1::Operation use =
        Derive(v1::SUITE_ML_KEM_768, kNoRole, Raw(key(i)));
    EXPECT_EQ(ReasonOf(pipeline_.Prepare(ReadRequest(use)).response.status),
              i % 2 == 0 ? Reason::kKeyRevoked : Reason::kUnspecified);
  }
}

}  // namespace
}  // namespace isokex::test
