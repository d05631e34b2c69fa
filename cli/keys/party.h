// Turns the flags that describe keys into the arguments of keys/files.

#ifndef ISOKEX_CLI_KEYS_PARTY_H_
#define ISOKEX_CLI_KEYS_PARTY_H_

#include <optional>

#include "absl/status/statusor.h"
#include "base/suite_names.h"
#include "cli/flags/arguments.h"
#include "keys/files/key_file.h"
#include "keys/files/key_format.h"

namespace isokex::cli {

// Returns what --suite and --role say.
absl::StatusOr<KeyClaims> ChosenClaims(const Arguments& arguments);

// Returns the owner of the file's key, whom --suite and --role must not
// contradict. If the file is null, these flags must name the party.
absl::StatusOr<Party> ChosenParty(const Arguments& arguments,
                                  const KeyFile* file);

// Returns what --format says, if it was given.
absl::StatusOr<std::optional<KeyFormat>> ChosenFormat(
    const Arguments& arguments);

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_KEYS_PARTY_H_
