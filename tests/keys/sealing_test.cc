#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "keys/keyring.h"
#include "keys/sealed_key.h"
#include "tests/service/support/matchers.h"
#include "tests/service/support/operations.h"

namespace isokex::test {
namespace {

constexpr SealingContext kContext = {Suite::kSidhP434, Role::kBob,
                                     "billing.test"};
constexpr absl::Time kNow = absl::FromUnixSeconds(1'800'000'000);
constexpr absl::Time kNever = absl::InfiniteFuture();

Keyring KeyringOf(const std::string& text) {
  return Keyring::Parse(text).value();
}

SecretBytes Counting(size_t size) {
  SecretBytes bytes(size);
  for (size_t i = 0; i < size; ++i) bytes[i] = i;
  return bytes;
}

std::string FromHex(std::string_view hex) {
  std::string bytes;
  EXPECT_TRUE(absl::HexStringToBytes(hex, &bytes));
  return bytes;
}

TEST(KeyringTest, ListsEachRevokedKeyOnce) {
  const std::string first(64, 'a');
  const std::string second(64, 'b');
  const std::string revocations =
      absl::StrCat("!revoked ", second, " # leaked\r\n\t!revoked  ",
                   std::string(64, 'A'), "\n!revoked ", first, "\n");
  // The word without its mark has always been an id.
  const Keyring keyring = KeyringOf(revocations + KeyringLine("revoked"));
  EXPECT_THAT(keyring.revoked(), ::testing::ElementsAre(first, second));
  EXPECT_EQ(keyring.current().id, "revoked");
  EXPECT_THAT(Keyring::Parse(revocations), FailsSaying("no key"));
  for (const std::string& rest :
       {std::string(), first.substr(1), first + " x", std::string(64, 'g')}) {
    EXPECT_THAT(Keyring::Parse(KeyringLine("a") + "!revoked " + rest),
                FailsSaying("line 2: a fingerprint is the 64 hex digits"));
  }
}

TEST(KeyringTest, TakesFilesAsEditorsSaveThem) {
  const std::string key = absl::Base64Escape(std::string(32, 'k'));
  const Keyring keyring =
      KeyringOf(absl::StrCat("\xEF\xBB\xBF# Ours\r\n\r\n  new\t", key,
                             " # Since May\r\n \nold   ", key));
  ASSERT_EQ(keyring.keys().size(), 2);
  EXPECT_EQ(keyring.current().id, "new");
  EXPECT_EQ(keyring.current().secret, SecretBytes(32, 'k'));
  EXPECT_NE(keyring.Find("old"), nullptr);
  EXPECT_EQ(keyring.Find("OLD"), nullptr);
}

TEST(KeyringTest, ACommentMayHoldARareLineBreak) {
  const Keyring keyring =
      KeyringOf("# one\ftwo\u2028three\n" + KeyringLine("a"));
  ASSERT_EQ(keyring.keys().size(), 1);
  EXPECT_EQ(keyring.current().id, "a");
}

TEST(KeyringTest, AFaultNamesItsLine) {
  const std::string key = absl::Base64Escape(std::string(32, 'k'));
  const std::pair<std::string, std::string> cases[] = {
      {key, "line 3: expected the 2 words"},
      {"b " + key + " more", "line 3: expected the 2 words"},
      {key + " b", "line 3: an id is"},
      {"b\" " + key, "line 3: an id is"},
      {"a " + key, "line 3: an earlier line has this id"},
      {"b !" + key, "line 3: the key is not base64"},
      {"b " + key.substr(4), "line 3: the key has 29 bytes"},
      {"b " + std::string(64, 'a'), "line 3: the key has 48 bytes"},
  };
  for (const auto& [line, message] : cases) {
    EXPECT_THAT(Keyring::Parse(KeyringLine("a") + "\n" + line),
                FailsSaying(message));
  }
  EXPECT_THAT(Keyring::Parse("# Nothing\n"), FailsSaying("no key"));
  EXPECT_THAT(Keyring::Parse("\xFF\xFEx"), FailsSaying("UTF-16"));
  std::string many;
  for (int i = 0; i < 257; ++i) many += KeyringLine(absl::StrCat(i));
  EXPECT_THAT(Keyring::Parse(many), FailsSaying("line 257"));
}

// Users store keys like these: never change them. They were made with Python's
// cryptography package from the layout in docs/sealed-keys.md.
TEST(SealedKeyTest, Version1OpensForEver) {
  const Keyring keyring =
      KeyringOf("2026-a YWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWE=");
  const std::string bare = FromHex(
      "0106323032362d610000000000000000a0a1a2a3a4a5a6a7a8a9aaab78a0a9be"
      "d0db08c4a2796ed78d87e0e14c52be55121596d09049d3a04158973ae9434818"
      "708f745e87161aae64a52b74");
  auto opened = OpenSealedKey(keyring, {Suite::kXWing, Role::kUnspecified, ""},
                              AsBytes(bare), kNow);
  ASSERT_THAT(opened, Succeeds());
  EXPECT_EQ(opened->private_key, Counting(32));
  EXPECT_EQ(opened->expiry, kNever);

  const std::string bound = FromHex(
      "0106323032362d6100000000f4865700a0a1a2a3a4a5a6a7a8a9aaab108782c3"
      "6a2878ac05156fe26e9d3950caaeb04a0ecd7c5b2391ba1690efcfe9b7c2bd36"
      "91411bc9b36057fd");
  opened = OpenSealedKey(keyring, kContext, AsBytes(bound), kNow);
  ASSERT_THAT(opened, Succeeds());
  EXPECT_EQ(opened->private_key, Counting(28));
  EXPECT_EQ(opened->expiry, absl::FromUnixSeconds(4'102'444'800));
}

class SealedKeyOpeningTest : public ::testing::Test {
 protected:
  Bytes SealUntil(absl::Time expiry) const {
    return SealKey(keyring_.current(), kContext, Counting(28), expiry).value();
  }
  absl::StatusOr<OpenedKey> Open(
      ByteView sealed, absl::Time now = kNow,
      const SealingContext& context = kContext) const {
    return OpenSealedKey(keyring_, context, sealed, now);
  }

  // The same secret under two ids, so that only authenticating the id tells
  // them apart.
  const Keyring keyring_ = KeyringOf(KeyringLine("0a") + KeyringLine("1a"));
};

TEST_F(SealedKeyOpeningTest, OpensWhatItSealedAndNeverRepeatsItself) {
  const Bytes sealed = SealUntil(kNever);
  EXPECT_EQ(Open(sealed).value().private_key, Counting(28));
  EXPECT_EQ(sealed.size(), 38 + 2 + 28);
  EXPECT_NE(SealUntil(kNever), sealed);
}

TEST_F(SealedKeyOpeningTest, EveryFlippedBitAndEveryOtherLengthFails) {
  const Bytes sealed = SealUntil(kNow + absl::Hours(1));
  for (size_t bit = 0; bit < 8 * sealed.size(); ++bit) {
    Bytes altered = sealed;
    altered[bit / 8] ^= 1 << (bit % 8);
    EXPECT_THAT(Open(altered),
                ::testing::AnyOf(IsRefused(Reason::kBadSealedKey),
                                 IsRefused(Reason::kSealingKeyUnavailable)))
        << bit;
  }
  for (size_t size = 0; size < 2 * sealed.size(); ++size) {
    Bytes resized = sealed;
    resized.resize(size);
    if (size == sealed.size()) continue;
    EXPECT_THAT(Open(resized), IsRefused(Reason::kBadSealedKey)) << size;
  }
}

TEST_F(SealedKeyOpeningTest, AnotherContextFails) {
  for (const SealingContext& other :
       {SealingContext{Suite::kSidhP434Compressed, Role::kBob, kContext.caller},
        SealingContext{Suite::kSidhP434, Role::kAlice, kContext.caller},
        SealingContext{Suite::kSidhP434, Role::kBob, "web.test"},
        SealingContext{Suite::kSidhP434, Role::kBob, ""}}) {
    EXPECT_THAT(Open(SealUntil(kNever), kNow, other),
                IsRefused(Reason::kBadSealedKey));
  }
}

TEST_F(SealedKeyOpeningTest, OnlyAnAuthenticKeyIsCalledExpired) {
  Bytes sealed = SealUntil(kNow + absl::Milliseconds(1));
  EXPECT_THAT(Open(sealed, kNow + absl::Milliseconds(999)), Succeeds());
  const absl::Time late = kNow + absl::Seconds(1);
  EXPECT_THAT(Open(sealed, late),
              IsRefused(Reason::kSealedKeyExpired, "2027-01-15T08:00:01"));
  sealed.back() ^= 1;
  EXPECT_THAT(Open(sealed, late), IsRefused(Reason::kBadSealedKey));
}

}  // namespace
}  // namespace isokex::test
