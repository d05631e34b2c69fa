// The age identity of a sealed X-Wing key. It holds the sealed key and the
// flags that say who can open it, and no secret. Users store these, so version
// 1 must be read for ever. docs/age.md gives the format.

#ifndef ISOKEX_CLI_AGE_IDENTITY_H_
#define ISOKEX_CLI_AGE_IDENTITY_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "cli/flags/arguments.h"
#include "core/suite.h"

namespace isokex::cli {

struct AgeIdentity {
  std::string sealed_key;
  Arguments arguments;  // These are for OpenService.
};

// Returns the content of an identity file. It checks the flags of --server or
// --keyring as far as that needs no call.
absl::StatusOr<SecretBytes> WriteAgeIdentity(ByteView sealed_key,
                                             const Arguments& arguments);

// Reads the line that starts with "AGE-PLUGIN-ISOKEX-1".
absl::StatusOr<AgeIdentity> ReadAgeIdentity(std::string_view line);

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_AGE_IDENTITY_H_
