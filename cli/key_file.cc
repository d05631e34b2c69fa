#include "cli/key_file.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/suite.h"

namespace isokex::cli {
namespace {

struct Reading {
  std::string_view form;
  SecretBytes bytes;
};

bool IsText(ByteView bytes) {
  return std::ranges::all_of(bytes, [](uint8_t c) {
    return absl::ascii_isprint(c) || absl::ascii_isspace(c);
  });
}

// `low` is the place of the low byte in each pair.
std::optional<SecretBytes> FromUtf16(std::string_view content, size_t low) {
  absl::ConsumePrefix(&content, low == 0 ? "\xFF\xFE" : "\xFE\xFF");
  if (content.size() % 2 != 0) return std::nullopt;
  SecretBytes text;
  for (size_t i = 0; i < content.size(); i += 2) {
    if (content[i + 1 - low] != 0) return std::nullopt;
    text.push_back(content[i + low]);
  }
  if (!IsText(text)) return std::nullopt;
  return text;
}

// The shortest key has 27 bytes, so fewer than one raw key in 10^11 is text.
std::optional<SecretBytes> AsText(std::string_view content) {
  for (const size_t low : {0, 1}) {
    if (auto text = FromUtf16(content, low)) return text;
  }
  absl::ConsumePrefix(&content, "\xEF\xBB\xBF");
  SecretBytes text;
  while (!content.empty()) {
    // A no-break or zero-width space, as pasted from a web page.
    if (absl::ConsumePrefix(&content, "\xC2\xA0") ||
        absl::ConsumePrefix(&content, "\xE2\x80\x8B")) {
      text.push_back(' ');
    } else {
      text.push_back(content.front());
      content.remove_prefix(1);
    }
  }
  if (!IsText(text)) return std::nullopt;
  return text;
}

std::string_view Unquote(std::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  if (text.size() >= 2 && text.front() == text.back() &&
      absl::StrContains("\"'", text.front())) {
    return text.substr(1, text.size() - 2);
  }
  return text;
}

// Empty unless the text is hex digits, separators and "0x" alone.
SecretBytes HexDigits(std::string_view text) {
  SecretBytes digits;
  for (std::string_view word :
       absl::StrSplit(text, absl::ByAnyChar(" \t\r\n:,-"))) {
    if (absl::StartsWithIgnoreCase(word, "0x")) word.remove_prefix(2);
    if (!std::ranges::all_of(word, absl::ascii_isxdigit)) return {};
    digits.insert(digits.end(), word.begin(), word.end());
  }
  return digits;
}

using Decoder = bool (*)(absl::string_view, std::string*);

void AddReading(std::string_view form, Decoder decode, std::string_view text,
                std::vector<Reading>& readings) {
  std::string bytes;
  const absl::Cleanup wipe = [&] { Wipe(bytes.data(), bytes.size()); };
  if (decode(text, &bytes)) {
    readings.push_back({form, {bytes.begin(), bytes.end()}});
  }
}

absl::StatusOr<std::vector<Reading>> ReadText(std::string_view text) {
  if (text.empty()) return Refusal(Reason::kWrongLength, "found an empty file");
  if (text.starts_with("-----BEGIN")) {
    return absl::InvalidArgumentError("found PEM, which no suite uses");
  }
  std::vector<Reading> readings;
  const SecretBytes digits = HexDigits(text);
  if (!digits.empty()) {
    AddReading("hex", absl::HexStringToBytes, AsString(digits), readings);
  }
  // Hex of the wrong length must not pass for base64 of the right one. Base64
  // looks like hex only when it is mostly zeros.
  if (digits.empty() || std::ranges::count(text, 'A') > std::ssize(text) / 2) {
    AddReading("base64", absl::Base64Unescape, text, readings);
    AddReading("base64url", absl::WebSafeBase64Unescape, text, readings);
  }
  if (!readings.empty()) return readings;
  if (!digits.empty()) {
    return Refusal(
        Reason::kWrongLength,
        absl::StrCat("found an odd number of hex digits, ", digits.size()));
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "found ", text.size(), " characters that are neither hex nor base64"));
}

std::vector<Reading> ReadBinary(std::string_view content) {
  std::vector<Reading> readings;
  for (const std::string_view ending : {"", "\n", "\r\n"}) {
    if (!content.ends_with(ending)) continue;
    const std::string_view key = absl::StripSuffix(content, ending);
    readings.push_back({"binary", {key.begin(), key.end()}});
  }
  return readings;
}

}  // namespace

ExpectedKey OfLengths(const std::vector<size_t>& lengths) {
  return {[lengths](ByteView key) {
            return std::ranges::count(lengths, key.size()) > 0;
          },
          absl::StrCat(absl::StrJoin(lengths, " or "), " bytes")};
}

absl::StatusOr<SecretBytes> DecodeKeyFile(ByteView content,
                                          const ExpectedKey& expected) {
  const std::optional<SecretBytes> text = AsText(AsString(content));
  absl::StatusOr<std::vector<Reading>> readings =
      text ? ReadText(Unquote(AsString(*text))) : ReadBinary(AsString(content));
  const std::string wanted = "; expected " + expected.description;
  if (!readings.ok()) {
    const std::string message =
        absl::StrCat(readings.status().message(), wanted);
    return ReasonOf(readings.status()) == Reason::kWrongLength
               ? Refusal(Reason::kWrongLength, message)
               : absl::InvalidArgumentError(message);
  }
  for (Reading& reading : *readings) {
    if (expected.fits(reading.bytes)) return std::move(reading.bytes);
  }
  const Reading& likeliest = readings->front();
  return Refusal(Reason::kWrongLength,
                 absl::StrCat("found ", likeliest.bytes.size(), " bytes in ",
                              likeliest.form, wanted));
}

}  // namespace isokex::cli
