#include "keys/files/age.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/status/status_macros.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/errors.h"
#include "base/files/text.h"
#include "keys/files/bech32.h"
#include "keys/files/key_checks.h"
#include "keys/files/key_text.h"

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

// age-keygen writes an identity's recipient after these words.
constexpr std::string_view kRecipientComment = "# public key: ";

// Base64 can start with "age1" too, but has capitals.
bool StartsKey(std::string_view word) {
  return (word.starts_with("age1") &&
          std::ranges::none_of(word, absl::ascii_isupper)) ||
         absl::StartsWithIgnoreCase(word, "age-secret-key-") ||
         absl::StartsWithIgnoreCase(word, "age-plugin-");
}

absl::StatusOr<NamedKey> ReadAgeKey(std::string_view word) {
  // '1' is no digit, so the last one ends the prefix.
  const std::string_view start = word.substr(0, word.rfind('1'));
  for (const AgePrefix& prefix : kPrefixes) {
    if (!absl::EqualsIgnoreCase(start, prefix.text)) continue;
    absl::StatusOr<SecretBytes> bytes = Bech32Decode(prefix.text, word);
    if (bytes.ok())
      return NamedKey{prefix.suite, prefix.half, *std::move(bytes)};
    return BadInput("found an age key, but ", bytes.status().message());
  }
  if (absl::EqualsIgnoreCase(start, "age-plugin-isokex-")) {
    return BadInput(
        "found an identity of age-plugin-isokex, which is for 'age -d -i'; "
        "give the sealed key that it was made from");
  }
  return BadInput(
      "found an age key that is mistyped, or belongs to a plugin; only age's "
      "own X-Wing and X25519 keys can be read");
}

// People copy the recipient from the comment, so it must be the identity's own.
absl::Status VerifyRecipientComment(const NamedKey& identity,
                                    std::string_view text) {
  const size_t at = text.rfind(kRecipientComment);
  if (at == std::string_view::npos) return absl::OkStatus();
  text = LinesOf(text.substr(at)).front().substr(kRecipientComment.size());
  const absl::StatusOr<NamedKey> recipient =
      ReadAgeKey(text.substr(0, text.find_first_of(" \t")));
  // A comment that holds no whole key misleads nobody.
  if (!recipient.ok()) return absl::OkStatus();
  return VerifyKeyPair(identity, recipient->bytes);
}

SecretBytes AgeLine(Suite suite, KeyHalf half, ByteView key) {
  const AgePrefix& prefix =
      *std::ranges::find_if(kPrefixes, [&](const AgePrefix& each) {
        return each.suite == suite && each.half == half;
      });
  SecretBytes line = Bech32Encode(prefix.text, key);
  if (half == KeyHalf::kPrivate) {
    // This makes capitals without a table that the secret would index.
    for (uint8_t& c : line) c &= ~((c & 0x40) >> 1);
  }
  line.push_back('\n');
  return line;
}

}  // namespace

absl::StatusOr<std::vector<NamedKey>> ReadAgeKeys(std::string_view text) {
  // A recipient is long enough to get wrapped, so a word that starts no key
  // continues the last one.
  std::vector<SecretBytes> words;
  for (std::string_view line : LinesOf(text)) {
    line = Unquote(line.substr(0, line.find('#')));
    // age-keygen and the command print a recipient after these words.
    absl::ConsumePrefix(&line, "Public key:");
    absl::ConsumePrefix(&line, "public_key:");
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
  if (keys.size() == 1 && keys.front().half == KeyHalf::kPrivate)
    ABSL_RETURN_IF_ERROR(VerifyRecipientComment(keys.front(), text));
  return keys;
}

bool HasAgeForm(Suite suite) {
  return std::ranges::count(kPrefixes, suite, &AgePrefix::suite) > 0;
}

absl::StatusOr<SecretBytes> WriteAgeKey(const NamedKey& key) {
  if (key.half == KeyHalf::kPublic)
    return AgeLine(key.suite, key.half, key.bytes);
  ABSL_ASSIGN_OR_RETURN(auto engine, Engine::Create());
  const Response derived = engine.Run({.operation = Operation::kDerivePublicKey,
                                       .suite = key.suite,
                                       .private_key = key.bytes});
  ABSL_RETURN_IF_ERROR(derived.status);
  SecretBytes text(kRecipientComment.begin(), kRecipientComment.end());
  for (const SecretBytes& line :
       {AgeLine(key.suite, KeyHalf::kPublic, derived.public_key),
        AgeLine(key.suite, key.half, key.bytes)}) {
    text.insert(text.end(), line.begin(), line.end());
  }
  return text;
}

bool IsEncryptedByAge(ByteView content) {
  const SecretBytes text = KeyText(content).value_or(SecretBytes());
  const std::string_view start =
      absl::StripLeadingAsciiWhitespace(AsString(text));
  return start.starts_with("age-encryption.org/") ||
         start.starts_with("-----BEGIN AGE ENCRYPTED FILE-----");
}

}  // namespace isokex
