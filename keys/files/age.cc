#include "keys/files/age.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "absl/status/status_macros.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/errors.h"
#include "core/base/secret.h"
#include "keys/files/text.h"

namespace isokex {
namespace {

constexpr struct AgePrefix {
  std::string_view text;
  Suite suite;
  KeyHalf half;
} kPrefixes[] = {{"age1pq", Suite::kXWing, KeyHalf::kPublic},
                 {"age-secret-key-pq-", Suite::kXWing, KeyHalf::kPrivate},
                 {"age", Suite::kX25519, KeyHalf::kPublic},
                 {"age-secret-key-", Suite::kX25519, KeyHalf::kPrivate}};

constexpr size_t kChecksumDigits = 6;

// Base64 can start with "age1" too, but has capitals.
bool StartsKey(std::string_view word) {
  return (word.starts_with("age1") &&
          std::ranges::none_of(word, absl::ascii_isupper)) ||
         absl::StartsWithIgnoreCase(word, "age-secret-key-") ||
         absl::StartsWithIgnoreCase(word, "age-plugin-");
}

// 32 for a character that is no digit. It may be secret, so all are tried.
uint32_t DigitOf(char c) {
  constexpr std::string_view kDigits = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";
  const uint8_t lower = c | ((c & 0x40) >> 1);
  uint32_t digit = 32;
  for (uint32_t i = 0; i < kDigits.size(); ++i)
    digit ^= (32 ^ i) & WordMask(IsZeroBit(lower ^ kDigits[i]));
  return digit;
}

uint32_t ExtendChecksum(uint32_t sum, uint32_t digit) {
  constexpr uint32_t kGenerator[] = {0x3b6a57b2, 0x26508e6d, 0x1ea119fa,
                                     0x3d4233dd, 0x2a1462b3};
  uint32_t next = (sum & 0x1ffffff) << 5 ^ digit;
  for (int i = 0; i < 5; ++i)
    next ^= kGenerator[i] & WordMask(sum >> (25 + i) & 1);
  return next;
}

// The prefix is in lower case. Nothing if the checksum or the padding is wrong.
std::optional<SecretBytes> DecodeBech32(std::string_view prefix,
                                        std::string_view digits) {
  uint32_t sum = 1;
  for (const char c : prefix) sum = ExtendChecksum(sum, c >> 5);
  sum = ExtendChecksum(sum, 0);
  for (const char c : prefix) sum = ExtendChecksum(sum, c & 31);

  SecretBytes bytes;
  uint32_t foreign = 0, pending = 0;
  int bits = 0;
  for (size_t i = 0; i < digits.size(); ++i) {
    const uint32_t digit = DigitOf(digits[i]);
    foreign |= digit >> 5;
    sum = ExtendChecksum(sum, digit & 31);
    if (i + kChecksumDigits >= digits.size()) continue;
    pending = pending << 5 | (digit & 31);
    bits += 5;
    if (bits < 8) continue;
    bits -= 8;
    bytes.push_back(pending >> bits);
    pending &= (1 << bits) - 1;
  }
  if (foreign != 0 || sum != 1 || bits >= 5 || pending != 0)
    return std::nullopt;
  return bytes;
}

absl::StatusOr<NamedKey> ReadAgeKey(std::string_view word) {
  // '1' is no digit, so the last one ends the prefix.
  const size_t separator = word.rfind('1');
  for (const AgePrefix& prefix : kPrefixes) {
    if (separator == std::string_view::npos ||
        !absl::EqualsIgnoreCase(word.substr(0, separator), prefix.text)) {
      continue;
    }
    std::optional<SecretBytes> bytes =
        DecodeBech32(prefix.text, word.substr(separator + 1));
    if (bytes) return NamedKey{prefix.suite, prefix.half, *std::move(bytes)};
    return BadInput(
        "found an age key whose checksum is wrong; it may be cut or mistyped");
  }
  return BadInput(
      "found an age key that is mistyped, or belongs to a plugin; only age's "
      "own X-Wing and X25519 keys can be read");
}

}  // namespace

absl::StatusOr<std::vector<NamedKey>> ReadAgeKeys(std::string_view text) {
  // A recipient is long enough to get wrapped, so a word that starts no key
  // continues the last one.
  std::vector<SecretBytes> words;
  for (std::string_view line : absl::StrSplit(text, absl::ByAnyChar("\r\n"))) {
    line = Unquote(line.substr(0, line.find('#')));
    absl::ConsumePrefix(&line, "Public key:");  // As age-keygen prints it.
    for (const std::string_view word :
         absl::StrSplit(line, absl::ByAnyChar(" \t"), absl::SkipEmpty())) {
      if (StartsKey(word)) words.emplace_back();
      if (words.empty()) return std::vector<NamedKey>();
      words.back().insert(words.back().end(), word.begin(), word.end());
    }
  }
  std::vector<NamedKey> keys;
  for (const SecretBytes& word : words) {
    ABSL_ASSIGN_OR_RETURN(keys.emplace_back(), ReadAgeKey(AsString(word)));
  }
  return keys;
}

}  // namespace isokex
