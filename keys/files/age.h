// The recipients and identities of age, which are keys in Bech32.

#ifndef ISOKEX_KEYS_FILES_AGE_H_
#define ISOKEX_KEYS_FILES_AGE_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "keys/files/named_key.h"

namespace isokex {

// Returns no keys unless the first line that is no comment starts as age's keys
// do.
absl::StatusOr<std::vector<NamedKey>> ReadAgeKeys(std::string_view text);

bool HasAgeForm(Suite suite);
// Takes a public or a raw private key, of a suite that has this form.
absl::StatusOr<SecretBytes> WriteAgeKey(const NamedKey& key);

// Says whether the content starts as a file that age has encrypted does, with
// or without armor.
bool IsEncryptedByAge(ByteView content);

}  // namespace isokex

#endif  // ISOKEX_KEYS_FILES_AGE_H_
