#include "cli/service/local_sealing.h"

#include <string>
#include <utility>

#include "absl/status/status_macros.h"
#include "base/errors.h"
#include "keys/open_keyring.h"

namespace isokex::cli {

absl::StatusOr<std::optional<LocalSealing>> ReadLocalSealing(
    const Arguments& arguments) {
  const bool has_file = arguments.Has("keyring");
  const bool has_command = arguments.Has("keyring-command");
  if (has_file && has_command)
    return BadInput("give --keyring or --keyring-command, not both");
  if (!has_file && !has_command) {
    for (const char* flag : {"caller", "former-caller"}) {
      if (arguments.Has(flag))
        return BadInput("--", flag, " needs --keyring or --keyring-command");
    }
    return std::nullopt;
  }
  const auto keyrings =
      OpenKeyring(arguments.Get("keyring"), arguments.Get("keyring-command"));
  ABSL_RETURN_IF_ERROR(
      About(has_file ? "--keyring" : "--keyring-command", keyrings.status()));
  return LocalSealing{*keyrings,
                      Caller::WithKeyring(arguments.Get("caller"),
                                          arguments.Get("former-caller"))};
}

}  // namespace isokex::cli
