// Bech32 (BIP 173) as age uses it, which is without a limit on the length. The
// data may be secret, so no branch or address depends on it.

#ifndef ISOKEX_KEYS_FILES_BECH32_H_
#define ISOKEX_KEYS_FILES_BECH32_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "core/suite.h"

namespace isokex {

// Returns the prefix, '1', the data and a checksum, all in lower case.
SecretBytes Bech32Encode(std::string_view prefix, ByteView data);

// Returns the data of a text that starts with the prefix and '1'. Case makes no
// difference in either. No error quotes the text.
absl::StatusOr<SecretBytes> Bech32Decode(std::string_view prefix,
                                         std::string_view text);

}  // namespace isokex

#endif  // ISOKEX_KEYS_FILES_BECH32_H_
