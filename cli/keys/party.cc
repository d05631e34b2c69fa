#include "cli/keys/party.h"

#include "absl/status/status_macros.h"
#include "base/errors.h"

namespace isokex::cli {

absl::StatusOr<KeyClaims> ChosenClaims(const Arguments& arguments) {
  KeyClaims claims = {.option_prefix = "--",
                      .half_option = "--kind public-key or private-key"};
  if (arguments.Has("suite")) {
    ABSL_ASSIGN_OR_RETURN(claims.suite, ParseSuite(arguments.Get("suite")));
  }
  ABSL_ASSIGN_OR_RETURN(const int role,
                        arguments.Choice("role", {"alice", "bob"}));
  claims.role = static_cast<Role>(role);
  return claims;
}

absl::StatusOr<Party> ChosenParty(const Arguments& arguments,
                                  const KeyFile* file) {
  ABSL_ASSIGN_OR_RETURN(const KeyClaims claims, ChosenClaims(arguments));
  return file == nullptr ? ClaimedParty(claims) : file->Owner(claims);
}

absl::StatusOr<std::optional<KeyFormat>> ChosenFormat(
    const Arguments& arguments) {
  if (!arguments.Has("format")) return std::nullopt;
  const absl::StatusOr<KeyFormat> format =
      ParseKeyFormat(arguments.Get("format"));
  ABSL_RETURN_IF_ERROR(About("--format", format.status()));
  return *format;
}

}  // namespace isokex::cli
