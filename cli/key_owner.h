// What the command needs to open and seal private keys without a server.

#ifndef ISOKEX_CLI_KEY_OWNER_H_
#define ISOKEX_CLI_KEY_OWNER_H_

#include <optional>

#include "absl/status/statusor.h"
#include "cli/arguments.h"
#include "service/handler/caller.h"
#include "service/sealing/keyring.h"

namespace isokex::cli {

struct KeyOwner {
  Keyring keyring;
  Caller caller;
};

// From --keyring, --caller and --former-caller. Nothing without the first.
absl::StatusOr<std::optional<KeyOwner>> ReadKeyOwner(
    const Arguments& arguments);

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_KEY_OWNER_H_
