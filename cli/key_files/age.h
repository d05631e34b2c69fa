// The recipients and identities of age, which are keys in Bech32 (BIP 173).

#ifndef ISOKEX_CLI_KEY_FILES_AGE_H_
#define ISOKEX_CLI_KEY_FILES_AGE_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/key_files/named_key.h"

namespace isokex::cli {

// Empty unless the first line that is no comment starts as age's keys do.
absl::StatusOr<std::vector<NamedKey>> ReadAgeKeys(std::string_view text);

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_KEY_FILES_AGE_H_
