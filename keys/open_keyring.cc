#include "keys/open_keyring.h"

#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/status/status_macros.h"
#include "base/errors.h"
#include "base/files/text_file.h"
#include "keys/keyring_command.h"
#include "keys/keyring_file.h"

namespace isokex {

absl::StatusOr<std::shared_ptr<KeyringSource>> OpenKeyring(
    const std::string& path, const std::string& command) {
  using enum KeyringSource::Polling;
  if (!command.empty()) {
    if (!path.empty())
      return BadInput("give a keyring's file or its command, not both");
    return KeyringCommand::Open(command, kOnUse);
  }
  ABSL_ASSIGN_OR_RETURN(const SecretBytes text, ReadFile(path, kMaxFileBytes));
  std::error_code error;
  if (path != "-" && std::filesystem::is_regular_file(path, error)) {
    // The process may change its folder later.
    return KeyringFile::Open(std::filesystem::absolute(path, error), kOnUse);
  }
  ABSL_ASSIGN_OR_RETURN(Keyring keyring, Keyring::Parse(AsString(text)));
  return std::make_shared<HeldKeyring>(std::move(keyring));
}

}  // namespace isokex
