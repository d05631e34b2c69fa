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

namespace isokex {

bool IsSealingKeyId(std::string_view id) {
  return !id.empty() && id.size() <= kMaxSealingKeyIdBytes &&
         std::ranges::all_of(id, [](char c) {
           return absl::ascii_isalnum(c) || absl::StrContains("._:-", c);
         });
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
  return keyring;
}

absl::Status Keyring::AddLine(std::string_view line) {
  const std::vector<std::string_view> words =
      absl::StrSplit(line, absl::ByAnyChar(" \t"), absl::SkipEmpty());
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

}  // namespace isokex
