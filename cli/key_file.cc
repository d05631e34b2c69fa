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

// The bytes that the content stands for, if it is in one particular form.
struct Candidate {
  std::string_view form;  // Such as "hex".
  SecretBytes bytes;
};

bool IsText(ByteView bytes) {
  return std::ranges::all_of(bytes, [](uint8_t c) {
    return absl::ascii_isprint(c) || absl::ascii_isspace(c);
  });
}

// Nothing unless the content is ASCII text in UTF-16. `low_byte` is 0 for
// little-endian and 1 for big-endian.
std::optional<SecretBytes> FromUtf16(std::string_view content,
                                     size_t low_byte) {
  absl::ConsumePrefix(&content, low_byte == 0 ? "\xFF\xFE" : "\xFE\xFF");
  if (content.size() % 2 != 0) return std::nullopt;
  SecretBytes text;
  for (size_t i = 0; i < content.size(); i += 2) {
    if (content[i + 1 - low_byte] != 0) return std::nullopt;
    text.push_back(content[i + low_byte]);
  }
  if (!IsText(text)) return std::nullopt;
  return text;
}

// The content in ASCII, or nothing if it is binary. The shortest key has 27
// bytes, so fewer than one raw key in 10^11 is mistaken for text.
std::optional<SecretBytes> AsText(std::string_view content) {
  for (const size_t low_byte : {0, 1}) {
    if (auto text = FromUtf16(content, low_byte)) return text;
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

void AddIfDecodes(std::string_view form, Decoder decode, std::string_view text,
                  std::vector<Candidate>& candidates) {
  std::string bytes;
  const absl::Cleanup wipe = [&] { Wipe(bytes.data(), bytes.size()); };
  if (decode(text, &bytes)) {
    candidates.push_back({form, {bytes.begin(), bytes.end()}});
  }
}

absl::StatusOr<std::vector<Candidate>> TextCandidates(std::string_view text) {
  if (text.empty()) return Refusal(Reason::kWrongLength, "found an empty file");
  if (text.starts_with("-----BEGIN")) {
    return absl::InvalidArgumentError("found PEM, which no suite uses");
  }
  std::vector<Candidate> candidates;
  const SecretBytes digits = HexDigits(text);
  if (!digits.empty()) {
    AddIfDecodes("hex", absl::HexStringToBytes, AsString(digits), candidates);
  }
  // Hex digits are valid base64 too, so a truncated hex key could decode to the
  // right length. Real base64 consists of hex digits only when the key is
  // mostly zeros, which base64 writes as 'A'.
  if (digits.empty() || std::ranges::count(text, 'A') > std::ssize(text) / 2) {
    AddIfDecodes("base64", absl::Base64Unescape, text, candidates);
    AddIfDecodes("base64url", absl::WebSafeBase64Unescape, text, candidates);
  }
  if (!candidates.empty()) return candidates;
  if (!digits.empty()) {
    return Refusal(
        Reason::kWrongLength,
        absl::StrCat("found an odd number of hex digits, ", digits.size()));
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "found ", text.size(), " characters that are neither hex nor base64"));
}

// An editor or a shell may have added a line end to a raw key.
std::vector<Candidate> BinaryCandidates(std::string_view content) {
  std::vector<Candidate> candidates;
  for (const std::string_view ending : {"", "\n", "\r\n"}) {
    if (!content.ends_with(ending)) continue;
    const std::string_view key = absl::StripSuffix(content, ending);
    candidates.push_back({"binary", {key.begin(), key.end()}});
  }
  return candidates;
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
  absl::StatusOr<std::vector<Candidate>> candidates =
      text ? TextCandidates(Unquote(AsString(*text)))
           : BinaryCandidates(AsString(content));
  const std::string wanted = "; expected " + expected.description;
  if (!candidates.ok()) {
    const std::string message =
        absl::StrCat(candidates.status().message(), wanted);
    return ReasonOf(candidates.status()) == Reason::kWrongLength
               ? Refusal(Reason::kWrongLength, message)
               : absl::InvalidArgumentError(message);
  }
  for (Candidate& candidate : *candidates) {
    if (expected.fits(candidate.bytes)) return std::move(candidate.bytes);
  }
  const Candidate& likeliest = candidates->front();
  return Refusal(Reason::kWrongLength,
                 absl::StrCat("found ", likeliest.bytes.size(), " bytes in ",
                              likeliest.form, wanted));
}

}  // namespace isokex::cli
