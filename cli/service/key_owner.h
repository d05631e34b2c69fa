// What the command needs to open and seal private keys without a server.

#ifndef ISOKEX_CLI_SERVICE_KEY_OWNER_H_
#define ISOKEX_CLI_SERVICE_KEY_OWNER_H_

#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "cli/flags/arguments.h"
#include "keys/keyring_source.h"
#include "operations/caller.h"

namespace isokex::cli {

struct KeyOwner {
  std::shared_ptr<KeyringSource> keyrings;
  Caller caller;
};

// Reads --keyring or --keyring-command, with --caller and --former-caller.
// Without a keyring, it returns nothing.
absl::StatusOr<std::optional<KeyOwner>> ReadKeyOwner(
    const Arguments& arguments);

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_SERVICE_KEY_OWNER_H_
