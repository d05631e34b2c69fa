// Finds a key in the text that people paste and that the command prints.

#ifndef ISOKEX_KEYS_FILES_KEY_TEXT_H_
#define ISOKEX_KEYS_FILES_KEY_TEXT_H_

#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/suite.h"

namespace isokex {

// Returns the content as UTF-8, with plain spaces for the no-break and
// zero-width ones of web pages. Binary content passes, and damaged UTF-16 is an
// error.
absl::StatusOr<SecretBytes> KeyText(ByteView content);

// Says whether the character is printable ASCII or white space.
bool IsPlainCharacter(char c);

// Returns the text without the space and the quotes around it.
std::string_view Unquote(std::string_view text);

// Returns the value of a field in what the command printed, as lines of "name:
// value" or as JSON. It is nothing if there is none, and empty for several.
std::optional<std::string_view> PrintedField(std::string_view text,
                                             std::string_view name);

}  // namespace isokex

#endif  // ISOKEX_KEYS_FILES_KEY_TEXT_H_
