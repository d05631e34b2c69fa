// What the command needs to open and seal private keys without a server.

#ifndef ISOKEX_CLI_SERVICE_LOCAL_SEALING_H_
#define ISOKEX_CLI_SERVICE_LOCAL_SEALING_H_

#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "cli/flags/arguments.h"
#include "keys/keyring_source.h"
#include "operations/caller.h"

namespace isokex::cli {

struct LocalSealing {
  std::shared_ptr<KeyringSource> keyrings;
  Caller caller;
};

// Reads --keyring or --keyring-command, with --caller and --former-caller.
// Without a keyring, it returns nothing.
absl::StatusOr<std::optional<LocalSealing>> ReadLocalSealing(
    const Arguments& arguments);

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_SERVICE_LOCAL_SEALING_H_
