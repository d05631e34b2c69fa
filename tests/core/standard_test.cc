// ML-KEM and X25519 by themselves, and HPKE over them and X-Wing.

#include <algorithm>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include "core/engine/catalog.h"
#include "core/primitives/hash.h"
#include "core/suite.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/core/support/cases.h"
#include "tests/core/support/checklist.h"

namespace isokex {
namespace {

using ::testing::HasSubstr;

Response Ask(const Request& request, RandomSource& random = SystemRandom()) {
  return Engine::Create()->Run(request, random);
}

SecretBytes Canonical(Suite suite, ByteView key) {
  return FindScheme(suite)->CanonicalPrivateKey(key).value();
}

std::string SuiteName(const testing::TestParamInfo<Suite>& info) {
  return std::string(FindSuite(info.param)->name);
}

class WithKeys : public testing::TestWithParam<Suite> {
 protected:
  const Suite suite_ = GetParam();
  SeededRandom random_{1};
  const Response keys_ = Ask(Generate(suite_), random_);
};

using MlKemTest = WithKeys;

TEST_P(MlKemTest, TheExpandedKeyActsAsItsSeed) {
  const SecretBytes expanded = Canonical(suite_, keys_.private_key);
  EXPECT_EQ(expanded.size(), suite_ == Suite::kMlKem768 ? 2400 : 3168);
  EXPECT_EQ(Canonical(suite_, expanded), expanded);
  EXPECT_EQ(Ask(Derive(suite_, {}, expanded)).public_key, keys_.public_key);
  Response sent = Ask(Encapsulate(suite_, keys_.public_key), random_);
  EXPECT_EQ(Ask(Decapsulate(suite_, expanded, sent.ciphertext)).shared_secret,
            sent.shared_secret);

  // A rejection's secret is J(z, c).
  sent.ciphertext[0] ^= 1;
  SecretBytes rejected(32);
  ASSERT_TRUE(Shake256({ByteView(keys_.private_key).last(32), sent.ciphertext},
                       rejected)
                  .ok());
  for (const SecretBytes& key : {keys_.private_key, expanded}) {
    EXPECT_EQ(Ask(Decapsulate(suite_, key, sent.ciphertext)).shared_secret,
              rejected);
  }
}

TEST_P(MlKemTest, RefusesADamagedExpandedKey) {
  const SecretBytes expanded = Canonical(suite_, keys_.private_key);
  // The public key and its hash fail the quick check.
  for (const size_t from_end : {65, 33}) {
    SecretBytes key = expanded;
    key[key.size() - from_end] ^= 1;
    EXPECT_EQ(ReasonOf(CheckPrivateKey(suite_, {}, key)),
              Reason::kBadPrivateKey);
  }
  SecretBytes other_secret = expanded, too_large = expanded;
  std::fill_n(other_secret.begin(), 48, 0);
  too_large[0] = too_large[1] = 0xff;
  // Some coefficient of the secret is small enough to be written plus 3329.
  SecretBytes respelt = expanded;
  size_t at = 0;
  const auto coefficient = [&] {
    return respelt[at] | (respelt[at + 1] & 15) << 8;
  };
  while (coefficient() + 3329 >= 4096) at += 3;
  const int larger = coefficient() + 3329;
  respelt[at] = larger & 255;
  respelt[at + 1] = (respelt[at + 1] & 0xf0) | larger >> 8;
  for (const SecretBytes& key : {other_secret, too_large, respelt})
    EXPECT_EQ(Verdict(Ask(Derive(suite_, {}, key))), "BAD_PRIVATE_KEY");
  EXPECT_THAT(CheckPrivateKey(suite_, {}, Bytes(32)).message(),
              HasSubstr("takes 64, or " + std::to_string(expanded.size())));
}

TEST_P(MlKemTest, TakesCoefficientsOnlyBelowTheModulus) {
  Bytes key = keys_.public_key;
  key[1] = (key[1] & 0xf0) | 0x0d;
  for (const Operation operation :
       {Operation::kValidatePublicKey, Operation::kEncapsulate,
        Operation::kEncrypt}) {
    Request request = OnKey(operation, suite_, {}, key);
    request.skip_validation = true;
    key[0] = 0x00;  // 3328
    EXPECT_EQ(Verdict(Ask(request)), "VALID");
    key[0] = 0x01;
    EXPECT_EQ(Verdict(Ask(request)), "NON_CANONICAL");
  }
}

INSTANTIATE_TEST_SUITE_P(, MlKemTest,
                         testing::Values(Suite::kMlKem768, Suite::kMlKem1024),
                         SuiteName);

constexpr Suite kX25519 = Suite::kX25519;

// RFC 7748, section 6.1.
TEST(X25519Test, MatchesTheRfc) {
  const Bytes alice = FromHex(
      "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a");
  Bytes bob = FromHex(
      "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f");
  EXPECT_EQ(ToHex(Ask(Derive(kX25519, {}, alice)).public_key),
            "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a");
  const SecretBytes clamped = Canonical(kX25519, alice);
  EXPECT_EQ(ToHex(clamped),
            "70076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c6a");
  for (const ByteView key : {ByteView(alice), ByteView(clamped)}) {
    EXPECT_EQ(
        ToHex(Ask(Agree(kX25519, {}, key, bob)).shared_secret),
        "4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742");
    bob.back() ^= 0x80;  // An exchange ignores the top bit.
  }
}

TEST(X25519Test, RefusesEveryPointOfSmallOrder) {
  const std::string zeros(62, '0'), ones(60, 'f');
  const std::string order_eight[] = {
      "e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800",
      "5f9c95bca3508c24b1d0b1559c83ef5b04445cc4581c8e86d8224eddd09f1157"};
  for (const std::string& hex :
       {"00" + zeros, "01" + zeros, "ec" + ones + "7f", "ed" + ones + "7f",
        "ee" + ones + "7f", zeros + "80", order_eight[0], order_eight[1]}) {
    const Bytes point = FromHex(hex), own(32, 7);
    for (const Request& request :
         {Validate(kX25519, {}, point), Agree(kX25519, {}, own, point, true),
          OnKey(Operation::kAcceptExchange, kX25519, {}, point)}) {
      EXPECT_EQ(Verdict(Ask(request)), "WRONG_POINT_ORDER") << hex;
    }
    EXPECT_TRUE(IsKeyFault(
        ReasonOf(Ask(OnKey(Operation::kEncrypt, kX25519, {}, point)).status)));
  }
}

Request Encrypt(Suite suite, ByteView key, ByteView plaintext, Aead aead = {}) {
  return {.operation = Operation::kEncrypt,
          .suite = suite,
          .public_key = key,
          .plaintext = plaintext,
          .info = AsBytes("Ode on a Grecian Urn"),
          .aad = AsBytes("Count-0"),
          .aead = aead};
}

Request Decrypt(Suite suite, ByteView key, ByteView ciphertext,
                Aead aead = {}) {
  Request request = Encrypt(suite, {}, {}, aead);
  request.operation = Operation::kDecrypt;
  request.private_key = key;
  request.ciphertext = ciphertext;
  return request;
}

const ByteView kMessage = AsBytes("Beauty is truth, truth beauty");

// RFC 9180, appendix A.1.1.
TEST(DhkemTest, MatchesTheRfc) {
  const Bytes key = FromHex(
      "4612c550263fc8ad58375df3f557aac531d26850903e55a9f23f21d8534e8ac8");
  ScriptedRandom ephemeral;
  ephemeral.Add(FromHex(
      "52c4a758a802cd8b936eceea314432798d5baf2d7e9235dc084ab1b9cfa2f736"));
  const Bytes public_key = Ask(Derive(kX25519, {}, key)).public_key;
  EXPECT_EQ(ToHex(Ask(Encrypt(kX25519, public_key, kMessage, Aead::kAes128Gcm),
                      ephemeral)
                      .ciphertext),
            "37fda3567bdbd628e88668c3c8d7e97d1d1253b6d4ea6d44c150f741f1bf4431"
            "f938558b5d72f1a23810b4be2ab4f84331acc02fc97babc53a52ae8218a355a9"
            "6d8770ac83d07bea87e13c512a");
}

TEST(DhkemTest, EncryptsOnlyToCanonicalPoints) {
  for (const Suite suite : {kX25519, Suite::kXWing}) {
    Bytes top_bit = Ask(Generate(suite)).public_key, above_p = top_bit;
    top_bit.back() |= 0x80;
    // p + 9, which stands for the base point.
    std::ranges::copy(FromHex("f6" + std::string(60, 'f') + "7f"),
                      above_p.end() - 32);
    for (const Bytes& key : {top_bit, above_p}) {
      // An exchange gives both sides one secret, however the key is spelled.
      EXPECT_EQ(Verdict(Ask(Validate(suite, {}, key))),
                suite == kX25519 ? "VALID" : "NON_CANONICAL");
      EXPECT_EQ(Verdict(Ask(Encrypt(suite, key, kMessage))), "NON_CANONICAL");
    }
  }
}

TEST(DhkemTest, NoBrokenSuiteEncrypts) {
  EXPECT_EQ(Verdict(Ask(Encrypt(Suite::kSikeP434, Bytes(330), kMessage))),
            "UNSUPPORTED_OPERATION");
}

class HpkeTest : public WithKeys {
 protected:
  void ExpectFailure(const Request& request) {
    const Response opened = Ask(request);
    EXPECT_EQ(Verdict(opened), "DECRYPTION_FAILED") << opened.status;
    EXPECT_TRUE(opened.plaintext.empty() && opened.shared_secret.empty());
  }

  const Bytes sent_ =
      Ask(Encrypt(suite_, keys_.public_key, kMessage), random_).ciphertext;
};

// tests/interop holds the same code to Go's crypto/hpke.
TEST_P(HpkeTest, EveryCipherGivesItsKnownMessage) {
  const std::map<Suite, std::string> digests = {
      {Suite::kXWing, "29066865a5506f2720e64f54487761ff"},
      {Suite::kMlKem768, "07ee87ba9c78e93edf7a0ddf69c6aad6"},
      {Suite::kMlKem1024, "5bc6e50da810a1b1c6f692f32ebf51b1"},
      {kX25519, "d94fce343ef89f8110ee31cbee791cf1"}};
  std::string all;
  for (const Aead aead :
       {Aead::kAes128Gcm, Aead::kAes256Gcm, Aead::kChacha20Poly1305}) {
    for (const size_t size : {0, 1, 65536}) {
      SecretBytes message(size);
      std::iota(message.begin(), message.end(), 0);
      const Response sent =
          Ask(Encrypt(suite_, keys_.public_key, message, aead), random_);
      const Response opened =
          Ask(Decrypt(suite_, keys_.private_key, sent.ciphertext, aead));
      EXPECT_EQ(opened.status, absl::OkStatus());
      EXPECT_EQ(opened.plaintext, message);
      EXPECT_TRUE(sent.shared_secret.empty() && opened.shared_secret.empty());
      all += AsString(sent.ciphertext);
    }
  }
  Bytes hash(32);
  ASSERT_TRUE(Sha3({AsBytes(all)}, hash).ok());
  EXPECT_EQ(ToHex(hash).substr(0, 32), digests.at(suite_));
}

TEST_P(HpkeTest, EachKdfOpensOnlyItsOwnMessages) {
  constexpr Kdf kKdfs[] = {Kdf::kHkdfSha256, Kdf::kHkdfSha384,
                           Kdf::kHkdfSha512};
  for (const Kdf made : kKdfs) {
    Request encrypt = Encrypt(suite_, keys_.public_key, kMessage);
    encrypt.kdf = made;
    const Bytes sent = Ask(encrypt).ciphertext;
    Request decrypt = Decrypt(suite_, keys_.private_key, sent);
    EXPECT_EQ(Ask(decrypt).status.ok(), made == Kdf::kHkdfSha256);
    for (const Kdf named : kKdfs) {
      decrypt.kdf = named;
      EXPECT_EQ(ToHex(Ask(decrypt).plaintext),
                named == made ? ToHex(kMessage) : "");
    }
  }
}

TEST_P(HpkeTest, AnyChangeToTheCiphertextFails) {
  for (size_t i = 0; i < sent_.size(); ++i) {
    Bytes changed = sent_;
    changed[i] ^= 1 << i % 8;
    ExpectFailure(Decrypt(suite_, keys_.private_key, changed));
    ExpectFailure(Decrypt(suite_, keys_.private_key, ByteView(sent_).first(i)));
  }
  for (const size_t size : {sent_.size() + 1, size_t{1} << 20}) {
    Bytes longer = sent_;
    longer.resize(size);
    ExpectFailure(Decrypt(suite_, keys_.private_key, longer));
  }
  // Where there is an X25519 point, it now has small order.
  ExpectFailure(Decrypt(suite_, keys_.private_key, Bytes(sent_.size())));
}

TEST_P(HpkeTest, AnotherKeyOrContextFails) {
  const Request right =
      Decrypt(suite_, keys_.private_key, sent_, Aead::kAes256Gcm);
  EXPECT_EQ(ToHex(Ask(right).plaintext), ToHex(kMessage));
  const Response other = Ask(Generate(suite_), random_);
  std::vector<Request> wrong(7, right);
  wrong[0].info = {};
  wrong[1].aad = {};
  wrong[2].aead = Aead::kAes128Gcm;
  wrong[3].aead = Aead::kChacha20Poly1305;
  wrong[4].private_key = other.private_key;
  wrong[5].kdf = Kdf::kHkdfSha384;
  wrong[6].kdf = Kdf::kHkdfSha512;
  for (const Request& request : wrong) ExpectFailure(request);
}

TEST_P(HpkeTest, StatesItsLimits) {
  const Bytes large(65537);
  Request full = Encrypt(suite_, keys_.public_key, {});
  full.info = full.aad = ByteView(large).first(1024);
  EXPECT_EQ(Verdict(Ask(full)), "VALID");
  std::vector<Request> over(5, full);
  over[0].plaintext = large;
  over[1].info = over[2].aad = ByteView(large).first(1025);
  over[3].aead = static_cast<Aead>(4);
  over[4].kdf = static_cast<Kdf>(4);
  const char* const messages[] = {
      "plaintext has 65537 bytes; the limit is 65536", "info has 1025",
      "aad has 1025", "aead 4 is unknown", "kdf 4 is unknown"};
  for (size_t i = 0; i < over.size(); ++i) {
    EXPECT_EQ(Verdict(Ask(over[i])), "BAD_FIELD");
    EXPECT_THAT(Ask(over[i]).status.message(), HasSubstr(messages[i]));
  }
}

INSTANTIATE_TEST_SUITE_P(, HpkeTest,
                         testing::Values(Suite::kXWing, Suite::kMlKem768,
                                         Suite::kMlKem1024, kX25519),
                         SuiteName);

}  // namespace
}  // namespace isokex
