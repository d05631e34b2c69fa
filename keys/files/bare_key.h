// Decodes a key or ciphertext from a file's content, which may be raw bytes,
// hex or base64. The file does not say which, so the expected length decides.

#ifndef ISOKEX_KEYS_FILES_BARE_KEY_H_
#define ISOKEX_KEYS_FILES_BARE_KEY_H_

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/suite.h"

namespace isokex {

// This says what the caller takes for a key, and how an error describes that.
struct ExpectedKey {
  std::function<bool(ByteView)> fits;
  std::string description;  // An example is "330 or 197 bytes".
  // The command prints such a value under this name, if it prints it at all.
  std::string_view printed_as;
};

ExpectedKey OfLengths(const std::vector<size_t>& lengths,
                      std::string_view printed_as = "");

// Reads raw bytes, hex, base64 or base64url, or what the command printed.
// Content that can be read but does not fit is WRONG_LENGTH. No error quotes
// it.
absl::StatusOr<SecretBytes> DecodeBareKey(ByteView content,
                                          const ExpectedKey& expected);

}  // namespace isokex

#endif  // ISOKEX_KEYS_FILES_BARE_KEY_H_
