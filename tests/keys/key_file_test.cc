#include "keys/files/key_file.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <filesystem>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/files/text_file.h"
#include "base/files/write_file.h"
#include "keys/files/bare_key.h"
#include "keys/files/bech32.h"
#include "keys/files/key_checks.h"
#include "keys/files/key_format.h"
#include "tests/service/support/scratch_folder.h"

namespace {
std::vector<std::string> synced_paths;
}  // namespace

// This takes the C library's place, so that a test can see what was synced.
extern "C" int fsync(int fd) {
  synced_paths.push_back(
      std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(fd)));
  return static_cast<int>(syscall(SYS_fsync, fd));
}

namespace isokex {
namespace {

std::string Decoded(const std::string& content, size_t length) {
  const auto key = DecodeBareKey(AsBytes(content), OfLengths({length}));
  return std::string(key.ok() ? AsString(*key) : key.status().message());
}

std::string Every(int width, const char* separator, const std::string& text) {
  return absl::StrJoin(absl::StrSplit(text, absl::ByLength(width)), separator);
}

std::string Utf16(const std::string& text, bool little) {
  std::string wide;
  for (const char c : text)
    wide += little ? std::string{c, 0} : std::string{0, c};
  return wide;
}

void ExpectEverySpellingReads(const std::string& key) {
  const std::string hex = absl::BytesToHexString(key);
  const std::string base64 = absl::Base64Escape(key);
  for (const std::string& content :
       {key, key + "\n", key + "\r\n", hex, absl::AsciiStrToUpper(hex) + "\n",
        "0x" + hex, "0x" + Every(2, ", 0x", hex), Every(2, ":", hex),
        Every(2, " ", hex), Every(2, "-", hex), Every(2, "\xC2\xA0", hex),
        Every(60, "\r\n", hex), base64, '"' + base64 + "\"\n",
        Every(19, "\r\n", base64) + "\r\n", absl::WebSafeBase64Escape(key),
        "\xEF\xBB\xBF" + base64, "\xFF\xFE" + Utf16(hex + "\r\n", true),
        "\xFE\xFF" + Utf16(base64, false)}) {
    ASSERT_EQ(Decoded(content, key.size()), key) << absl::CHexEscape(content);
  }
}

TEST(KeyFile, ReadsRandomKeysInEverySpelling) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int i = 0; i < 300; ++i) {
    std::string key(27 + i, 0);
    for (char& c : key) c = static_cast<char>(random());
    ExpectEverySpellingReads(key);
  }
}

TEST(KeyFile, ReadsKeysThatLookLikeSomethingElse) {
  const std::string zeros(30, 0);
  ExpectEverySpellingReads(zeros);
  ExpectEverySpellingReads("A" + zeros);
  ExpectEverySpellingReads(zeros + "\r\n");
  ExpectEverySpellingReads("\xFF\xFE" + zeros);
  ExpectEverySpellingReads("\xEF\xBB\xBF" + zeros);
}

TEST(KeyFile, NeverTakesShortHexForRawBytesOrBase64) {
  EXPECT_EQ(Decoded(std::string(32, '7'), 32),
            "found 16 bytes in hex; expected 32 bytes");
  EXPECT_EQ(Decoded(std::string(36, '7'), 27),
            "found 18 bytes in hex; expected 27 bytes");
  EXPECT_EQ(Decoded(std::string(43, '7'), 32),
            "found an odd number of hex digits, 43; expected 32 bytes");
}

TEST(KeyFile, RefusesBase64ThatCouldBeTruncatedHex) {
  const std::string key = std::string(6, 0) + std::string(21, 'w');
  EXPECT_EQ(Decoded(absl::Base64Escape(key), 27),
            "found 18 bytes in hex; expected 27 bytes");
  EXPECT_EQ(Decoded(absl::BytesToHexString(key), 27), key);
}

TEST(KeyFile, SaysWhatItFound) {
  using ::testing::StartsWith;
  EXPECT_THAT(Decoded(" \n", 32), StartsWith("found an empty file"));
  EXPECT_THAT(Decoded("what?", 32), StartsWith("found 5 characters that are"));
  EXPECT_THAT(Decoded("QUJD", 32), StartsWith("found 3 bytes in base64"));
  EXPECT_THAT(Decoded("\x80\x81\n", 32), StartsWith("found 3 bytes in binary"));
  EXPECT_THAT(Decoded(Utf16("0123456789abcdef", true), 32),
              StartsWith("found UTF-16 without a byte-order mark"));
}

absl::StatusOr<NamedKey> LoadKey(const std::string& path,
                                 const KeyClaims& claims = {}) {
  return ReadKeyFile(path).value().Load(claims);
}

TEST(KeyFile, LoadsWhatItSaved) {
  const test::ScratchFolder folder;
  const NamedKey key = {Suite::kSidhP434, KeyHalf::kPrivate, SecretBytes(27, 7),
                        Role::kAlice};
  const std::string pem = folder.PathOf("pem"), hex = folder.PathOf("hex");
  ASSERT_TRUE(SaveKey(pem, key).ok());
  EXPECT_EQ(LoadKey(pem).value(), key);
  EXPECT_EQ(static_cast<int>(std::filesystem::status(pem).permissions()), 0600);
  EXPECT_FALSE(SaveKey(pem, key).ok());
  EXPECT_EQ(LoadKey(pem, {.role = Role::kBob}).status().message(),
            "role says bob, but the file holds a private key of SIDH_P434 for "
            "alice");
  EXPECT_FALSE(LoadKey(pem, {.half = KeyHalf::kPublic}).ok());

  ASSERT_TRUE(SaveKey(hex, key, KeyFormat::kHex).ok());
  EXPECT_FALSE(LoadKey(hex).ok());
  EXPECT_EQ(LoadKey(hex, {key.suite, key.role}).value(), key);
}

TEST(KeyFile, SavesNothingThatIsNoSuchKey) {
  const test::ScratchFolder folder;
  const SecretBytes seed(32, 7);
  for (const NamedKey& key :
       {NamedKey{Suite::kXWing, KeyHalf::kPublic, seed},
        NamedKey{Suite::kXWing, KeyHalf::kPrivate, seed, Role::kBob},
        NamedKey{Suite::kXWing, KeyHalf::kPrivate, seed, {}, true},
        NamedKey{Suite::kX25519, KeyHalf::kPublic, seed, {}, true},
        NamedKey{Suite::kSidhP503, KeyHalf::kPrivate, seed, Role::kAlice},
        NamedKey{Suite::kUnspecified, KeyHalf::kPrivate, seed}}) {
    EXPECT_FALSE(SaveKey(folder.PathOf("key"), key).ok());
  }
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(KeyFile, TellsMostPrivateKeysOfX25519FromPublicOnes) {
  Engine engine = Engine::Create().value();
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  int mistaken = 0;
  for (int i = 0; i < 640; ++i) {
    Bytes key(32);
    for (uint8_t& byte : key) byte = random();
    const Response derived =
        engine.Run({.operation = Operation::kDerivePublicKey,
                    .suite = Suite::kX25519,
                    .private_key = key});
    ASSERT_TRUE(CheckIsNoPrivateKey(Suite::kX25519, derived.public_key).ok());
    mistaken += CheckIsNoPrivateKey(Suite::kX25519, key).ok() ? 1 : 0;
  }
  EXPECT_NEAR(mistaken, 640.0 / 32, 12);
}

TEST(Bech32, AgreesWithBip173) {
  constexpr std::string_view kText =
      "abcdef1qpzry9x8gf2tvdw0s3jn54khce6mua7lmqqqxw";
  const SecretBytes data = Bech32Decode("abcdef", kText).value();
  EXPECT_EQ(absl::BytesToHexString(AsString(data)),
            "00443214c74254b635cf84653a56d7c675be77df");
  EXPECT_EQ(AsString(Bech32Encode("ABCDEF", data)), kText);
  EXPECT_TRUE(Bech32Decode("a", "A12UEL5L").value().empty());
  for (const char* bad : {"", "a", "a1", "b12uel5l", "a12uel5", "a12uel5b"})
    EXPECT_FALSE(Bech32Decode("a", bad).ok()) << bad;
}

TEST(Bech32, KeepsDataOfAnyLength) {
  SecretBytes data;
  for (int size = 0; size < 300; ++size) {
    SecretBytes text = Bech32Encode("age-plugin-x-", data);
    ASSERT_EQ(Bech32Decode("AGE-PLUGIN-X-", AsString(text)).value(), data);
    text.back() = text.back() == 'q' ? 'p' : 'q';
    ASSERT_FALSE(Bech32Decode("age-plugin-x-", AsString(text)).ok());
    data.push_back(37 * size);
  }
}

TEST(TextDecoder, GivesTheSameTextInPiecesOfAnySize) {
  using std::string_literals::operator""s;
  for (const std::string& content :
       {"\uFEFF#\u00FC\U0001F511"s, "\xFF\xFE#\0\xFC\0\x3D\xD8\x11\xDD"s,
        "\xFE\xFF\0#\0\xFC\xD8\x3D\xDD\x11"s}) {
    for (int size = 1; size <= std::ssize(content); ++size) {
      TextDecoder decoder;
      std::string text;
      for (const std::string_view piece :
           absl::StrSplit(content, absl::ByLength(size))) {
        text += AsString(decoder.Decode(AsBytes(piece), false).value());
      }
      text += AsString(decoder.Decode({}, true).value());
      EXPECT_EQ(text, "#\u00FC\U0001F511");
    }
  }
  for (const std::string& damaged :
       {"\xFF\xFE#"s, "\xFF\xFE\x3D\xD8"s, "\xFF\xFE\x11\xDD#\0"s}) {
    EXPECT_THAT(Text::Decode(AsBytes(damaged)).status().message(),
                ::testing::HasSubstr("cut or damaged"));
  }
}

TEST(WriteFile, SyncsTheFileAndThenItsFolder) {
  using ::testing::ElementsAre;
  const test::ScratchFolder scratch, elsewhere;
  const std::string folder = std::filesystem::canonical(scratch.path());
  const std::string file = folder + "/key";
  synced_paths.clear();
  ASSERT_TRUE(CreateFile(file, AsBytes("old"), kSecretMode).ok());
  ASSERT_TRUE(ReplaceFile(file, AsBytes("new")).ok());
  ASSERT_TRUE(SyncFolderOf(elsewhere.Link("link", file)).ok());
  EXPECT_THAT(synced_paths,
              ElementsAre(file, folder, ::testing::StartsWith(file + "."),
                          folder, folder));
  EXPECT_EQ(AsString(ReadSmallFile(file).value()), "new");
}

TEST(ReadSmallFile, DoesNotRepeatAKeyringThatIsGivenAsItsPath) {
  EXPECT_EQ(ReadSmallFile("2027 c2VjcmV0").status().message(),
            "cannot open the file: No such file or directory");
}

}  // namespace
}  // namespace isokex
