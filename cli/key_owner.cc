#include "cli/key_owner.h"

#include <string>
#include <utility>

#include "absl/status/status_macros.h"
#include "cli/files.h"
#include "service/base/errors.h"

namespace isokex::cli {
namespace {

absl::StatusOr<Keyring> ReadKeyring(const std::string& path) {
  ABSL_ASSIGN_OR_RETURN(auto text, ReadFile(path, kMaxDocumentBytes));
  return Keyring::Parse(AsString(text));
}

}  // namespace

absl::StatusOr<std::optional<KeyOwner>> ReadKeyOwner(
    const Arguments& arguments) {
  if (!arguments.Has("keyring")) {
    for (const char* flag : {"caller", "former-caller"}) {
      if (arguments.Has(flag)) return BadInput("--", flag, " needs --keyring");
    }
    return std::nullopt;
  }
  absl::StatusOr<Keyring> keyring = ReadKeyring(arguments.Get("keyring"));
  if (!keyring.ok()) return About("--keyring", keyring.status());
  // Whoever holds the keyring can open any key, so those that were sealed with
  // no caller need no flag.
  return KeyOwner{*std::move(keyring),
                  {.name = arguments.Get("caller"),
                   .former_names = {arguments.Get("former-caller"), ""}}};
}

}  // namespace isokex::cli
