#include "keys/keyring.h"

#include <algorithm>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "absl/status/status_macros.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/errors.h"
#include "base/files/text.h"
#include "keys/fingerprint.h"

namespace isokex {

bool IsSealingKeyId(std::string_view id) {
  return !id.empty() && id.size() <= kMaxSealingKeyIdBytes &&
         std::ranges::all_of(id, [](char c) {
           return absl::ascii_isalnum(c) || absl::StrContains("._:-", c);
         });
}

absl::StatusOr<std::string> ParseFingerprint(std::string_view text) {
  constexpr size_t kDigits = 64;
  if (text.size() != kDigits ||
      !std::ranges::all_of(text, absl::ascii_isxdigit)) {
    return BadInput("a fingerprint is the ", kDigits,
                    " hex digits that the audit log and 'isokex inspect' give "
                    "as a private key's \"key\"");
  }
  return absl::AsciiStrToLower(text);
}

absl::StatusOr<Keyring> Keyring::Parse(std::string_view content) {
  ABSL_ASSIGN_OR_RETURN(const Text text, Text::Decode(AsBytes(content)));
  Keyring keyring;
  for (const Line& line : text.SignificantLines()) {
    const std::string_view entry = line.text.substr(0, line.text.find('#'));
    if (const absl::Status added = keyring.AddLine(entry); !added.ok()) {
      return BadInput("line ", line.number, ": ", added.message());
    }
  }
  if (keyring.keys_.empty()) {
    return BadInput(
        "no key; a keyring needs a line '<id> <32 bytes in base64>'");
  }
  std::vector<std::string>& revoked = keyring.revoked_;
  std::ranges::sort(revoked);
  revoked.erase(std::ranges::unique(revoked).begin(), revoked.end());
  return keyring;
}

absl::Status Keyring::AddLine(std::string_view line) {
  const std::vector<std::string_view> words =
      absl::StrSplit(line, absl::ByAnyChar(" \t"), absl::SkipEmpty());
  if (!words.empty() && words[0] == kRevokedMark) {
    ABSL_ASSIGN_OR_RETURN(revoked_.emplace_back(),
                          ParseFingerprint(words.size() == 2 ? words[1] : ""));
    return absl::OkStatus();
  }
  if (words.size() != 2) {
    return BadInput("expected the 2 words '<id> <32 bytes in base64>', found ",
                    words.size());
  }
  if (!IsSealingKeyId(words[0])) {
    return BadInput("an id is 1 to ", kMaxSealingKeyIdBytes,
                    " letters, digits, '.', '_', ':' or '-'");
  }
  if (Find(words[0]) != nullptr) return BadInput("an earlier line has this id");
  if (keys_.size() == kMaxSealingKeys) {
    return BadInput("a keyring holds at most ", kMaxSealingKeys, " keys");
  }

  std::string secret;
  const absl::Cleanup wipe = [&] { Wipe(secret.data(), secret.size()); };
  if (!absl::Base64Unescape(words[1], &secret)) {
    return BadInput("the key is not base64");
  }
  if (secret.size() != kSealingKeyBytes) {
    return BadInput("the key has ", secret.size(),
                    " bytes; a sealing key takes ", kSealingKeyBytes);
  }
  keys_.push_back({std::string(words[0]), {secret.begin(), secret.end()}});
  return absl::OkStatus();
}

const SealingKey* Keyring::Find(std::string_view id) const {
  const auto found = std::ranges::find(keys_, id, &SealingKey::id);
  return found == keys_.end() ? nullptr : &*found;
}

absl::Status Keyring::CheckNotRevoked(Suite suite, Role role,
                                      ByteView private_key) const {
  if (revoked_.empty()) return absl::OkStatus();
  const absl::StatusOr<std::string> fingerprint =
      KeyFingerprint(suite, role, private_key);
  if (ReasonOf(fingerprint.status()) == Reason::kBadPrivateKey)
    return absl::OkStatus();
  ABSL_RETURN_IF_ERROR(fingerprint.status());
  if (!std::ranges::binary_search(revoked_, *fingerprint))
    return absl::OkStatus();
  return Refusal(Reason::kKeyRevoked,
                 absl::StrCat("the keyring lists private_key as revoked; its "
                              "fingerprint is ",
                              *fingerprint));
}

}  // namespace isokex
