// Chooses the source of keyrings for the command and for the libraries.

#ifndef ISOKEX_KEYS_OPEN_KEYRING_H_
#define ISOKEX_KEYS_OPEN_KEYRING_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "keys/keyring_source.h"

namespace isokex {

// Takes the keyring from a command's output if there is a command, and
// otherwise from the path. A regular file is followed. Anything else, such as a
// pipe or "-", is read once. No error names the path, which may be a key that
// was given in place of one.
absl::StatusOr<std::shared_ptr<KeyringSource>> OpenKeyring(
    const std::string& path, const std::string& command = "");

}  // namespace isokex

#endif  // ISOKEX_KEYS_OPEN_KEYRING_H_
