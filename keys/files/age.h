// The recipients and identities of age, which are keys in Bech32 (BIP 173).

#ifndef ISOKEX_KEYS_FILES_AGE_H_
#define ISOKEX_KEYS_FILES_AGE_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "keys/files/named_key.h"

namespace isokex {

// Empty unless the first line that is no comment starts as age's keys do.
absl::StatusOr<std::vector<NamedKey>> ReadAgeKeys(std::string_view text);

}  // namespace isokex

#endif  // ISOKEX_KEYS_FILES_AGE_H_
