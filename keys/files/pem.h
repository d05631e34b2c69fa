// Reads and writes PEM (RFC 7468). A block holds DER, or else a key's bytes as
// they are, under a label of Katzenpost's or of ours that says what they are.

#ifndef ISOKEX_KEYS_FILES_PEM_H_
#define ISOKEX_KEYS_FILES_PEM_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "keys/files/named_key.h"

namespace isokex {

// Returns no keys if the text holds no PEM. A block that is no key of ours,
// such as an authority's certificate, is an error only where no key is beside
// it.
absl::StatusOr<std::vector<NamedKey>> ReadPemKeys(std::string_view text);

// Every key has this form. Our label is used only where no other program has
// one.
absl::StatusOr<SecretBytes> WritePem(const NamedKey& key);

}  // namespace isokex

#endif  // ISOKEX_KEYS_FILES_PEM_H_
