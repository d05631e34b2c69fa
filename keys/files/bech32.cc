#include "keys/files/bech32.h"

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "base/errors.h"
#include "core/base/secret.h"

namespace isokex {
namespace {

constexpr std::string_view kBech32Digits = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";
constexpr size_t kChecksumDigits = 6;

// Returns 32 for a character that is no digit.
uint32_t DigitOf(char c) {
  const uint8_t lower = c | ((c & 0x40) >> 1);
  uint32_t digit = 32;
  for (uint32_t i = 0; i < kBech32Digits.size(); ++i)
    digit ^= (32 ^ i) & WordMask(IsZeroBit(lower ^ kBech32Digits[i]));
  return digit;
}

uint8_t CharacterOf(uint32_t digit) {
  uint8_t character = 0;
  for (uint32_t i = 0; i < kBech32Digits.size(); ++i)
    character |= kBech32Digits[i] & WordMask(IsZeroBit(digit ^ i));
  return character;
}

uint32_t ExtendChecksum(uint32_t sum, uint32_t digit) {
  constexpr uint32_t kGenerator[] = {0x3b6a57b2, 0x26508e6d, 0x1ea119fa,
                                     0x3d4233dd, 0x2a1462b3};
  uint32_t next = (sum & 0x1ffffff) << 5 ^ digit;
  for (int i = 0; i < 5; ++i)
    next ^= kGenerator[i] & WordMask(sum >> (25 + i) & 1);
  return next;
}

uint32_t ChecksumOfPrefix(std::string_view prefix) {
  const std::string lower = absl::AsciiStrToLower(prefix);
  uint32_t sum = 1;
  for (const uint8_t c : AsBytes(lower)) sum = ExtendChecksum(sum, c >> 5);
  sum = ExtendChecksum(sum, 0);
  for (const uint8_t c : AsBytes(lower)) sum = ExtendChecksum(sum, c & 31);
  return sum;
}

}  // namespace

SecretBytes Bech32Encode(std::string_view prefix, ByteView data) {
  SecretBytes text;
  for (const char c : prefix) text.push_back(absl::ascii_tolower(c));
  text.push_back('1');
  uint32_t sum = ChecksumOfPrefix(prefix);
  for (size_t bit = 0; bit < 8 * data.size(); bit += 5) {
    const size_t at = bit / 8;
    const uint32_t window =
        data[at] << 8 | (at + 1 < data.size() ? data[at + 1] : 0);
    const uint32_t digit = window >> (11 - (bit % 8)) & 31;
    sum = ExtendChecksum(sum, digit);
    text.push_back(CharacterOf(digit));
  }
  for (size_t i = 0; i < kChecksumDigits; ++i) sum = ExtendChecksum(sum, 0);
  for (size_t i = kChecksumDigits; i-- > 0;)
    text.push_back(CharacterOf((sum ^ 1) >> (5 * i) & 31));
  return text;
}

absl::StatusOr<SecretBytes> Bech32Decode(std::string_view prefix,
                                         std::string_view text) {
  if (!absl::StartsWithIgnoreCase(text, prefix) ||
      !text.substr(prefix.size()).starts_with('1')) {
    return BadInput("the text does not start with ", prefix, "1");
  }
  const std::string_view digits = text.substr(prefix.size() + 1);
  SecretBytes bytes;
  uint32_t sum = ChecksumOfPrefix(prefix), foreign = 0, pending = 0;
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
  if (digits.size() < kChecksumDigits || bits >= 5 ||
      (foreign | (sum ^ 1) | pending) != 0) {
    return BadInput("its checksum is wrong; it may be cut or mistyped");
  }
  return bytes;
}

}  // namespace isokex
