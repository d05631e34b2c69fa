#include "keys/files/bare_key.h"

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
#include "keys/files/key_text.h"

namespace isokex {
namespace {

// These are the bytes that the content stands for, if it is in one particular
// form.
struct Candidate {
  std::string_view form;  // An example is "hex".
  SecretBytes bytes;
};

// Returns nothing unless the text is hex digits, separators and "0x" alone.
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

// The text may be what the command printed, with other fields around the value.
absl::StatusOr<std::vector<Candidate>> PrintedCandidates(
    std::string_view text, std::string_view field) {
  const auto value = field.empty() ? std::nullopt : PrintedField(text, field);
  if (value && value->empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("found no single value for ", field));
  }
  if (value) return TextCandidates(Unquote(*value));
  for (const char* other : {"public_key", "ciphertext", "shared_secret"}) {
    if (PrintedField(text, other))
      return absl::InvalidArgumentError(
          absl::StrCat("found a printed ", other));
  }
  return TextCandidates(Unquote(text));
}

// An editor or a shell may have added a line end to a raw key.
absl::StatusOr<std::vector<Candidate>> BinaryCandidates(
    std::string_view content) {
  const ptrdiff_t zeros = std::ranges::count(content, '\0');
  if (2 * zeros == std::ssize(content) &&
      zeros == std::ranges::count_if(content, IsPlainCharacter)) {
    return absl::InvalidArgumentError(
        "found UTF-16 without a byte-order mark, which must be saved with one "
        "or as UTF-8");
  }
  const std::string_view form =
      content.starts_with("\xFF\xFE") || content.starts_with("\xFE\xFF")
          ? "binary, or in UTF-16 with characters beyond ASCII"
          : "binary";
  std::vector<Candidate> candidates;
  for (const std::string_view ending : {"", "\n", "\r\n"}) {
    if (!content.ends_with(ending)) continue;
    const std::string_view key = absl::StripSuffix(content, ending);
    candidates.push_back({form, {key.begin(), key.end()}});
  }
  return candidates;
}

}  // namespace

ExpectedKey OfLengths(const std::vector<size_t>& lengths,
                      std::string_view printed_as) {
  return {[lengths](ByteView key) {
            return std::ranges::count(lengths, key.size()) > 0;
          },
          absl::StrCat(absl::StrJoin(lengths, " or "), " bytes"), printed_as};
}

absl::StatusOr<SecretBytes> DecodeBareKey(ByteView content,
                                          const ExpectedKey& expected) {
  // The shortest key has 27 bytes, so fewer than one raw key in 10^11 is
  // mistaken for text.
  const absl::StatusOr<SecretBytes> text = KeyText(content);
  absl::StatusOr<std::vector<Candidate>> candidates =
      text.ok() && std::ranges::all_of(AsString(*text), IsPlainCharacter)
          ? PrintedCandidates(AsString(*text), expected.printed_as)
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

}  // namespace isokex
