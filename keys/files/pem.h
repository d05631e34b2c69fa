// PEM (RFC 7468), around DER or around Katzenpost's raw keys.

#ifndef ISOKEX_KEYS_FILES_PEM_H_
#define ISOKEX_KEYS_FILES_PEM_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "keys/files/named_key.h"

namespace isokex {

// Empty if the text holds no PEM. A block that is no key of ours, such as a
// certificate, is an error only where there is no such key beside it.
absl::StatusOr<std::vector<NamedKey>> ReadPemKeys(std::string_view text);

bool HasPemForm(Suite suite);
absl::StatusOr<SecretBytes> WritePem(const NamedKey& key);

}  // namespace isokex

#endif  // ISOKEX_KEYS_FILES_PEM_H_
