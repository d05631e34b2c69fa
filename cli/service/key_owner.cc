#include "cli/service/key_owner.h"

#include <string>
#include <utility>

#include "absl/status/status_macros.h"
#include "base/errors.h"
#include "keys/open_keyring.h"

namespace isokex::cli {

absl::StatusOr<std::optional<KeyOwner>> ReadKeyOwner(
    const Arguments& arguments) {
  if (!arguments.Has("keyring")) {
    for (const char* flag : {"caller", "former-caller"}) {
      if (arguments.Has(flag)) return BadInput("--", flag, " needs --keyring");
    }
    return std::nullopt;
  }
  const auto keyrings = OpenKeyring(arguments.Get("keyring"));
  ABSL_RETURN_IF_ERROR(About("--keyring", keyrings.status()));
  return KeyOwner{*keyrings,
                  Caller::WithKeyring(arguments.Get("caller"),
                                      arguments.Get("former-caller"))};
}

}  // namespace isokex::cli
