#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "keys/files/bare_key.h"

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
  for (const std::string& content : {key,
                                     key + "\n",
                                     key + "\r\n",
                                     hex,
                                     absl::AsciiStrToUpper(hex) + "\n",
                                     "0x" + hex,
                                     "0x" + Every(2, ", 0x", hex),
                                     Every(2, ":", hex),
                                     Every(2, " ", hex),
                                     Every(2, "-", hex),
                                     Every(2, "\xC2\xA0", hex),
                                     Every(60, "\r\n", hex),
                                     base64,
                                     '"' + base64 + "\"\n",
                                     Every(19, "\r\n", base64) + "\r\n",
                                     absl::WebSafeBase64Escape(key),
                                     "\xEF\xBB\xBF" + base64,
                                     "\xFF\xFE" + Utf16(hex + "\r\n", true),
                                     "\xFE\xFF" + Utf16(base64, false),
                                     Utf16(base64, true)}) {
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
}

}  // namespace
}  // namespace isokex
