// The text of a key file, whatever editor or shell has saved it.

#ifndef ISOKEX_KEYS_FILES_TEXT_H_
#define ISOKEX_KEYS_FILES_TEXT_H_

#include <optional>
#include <string_view>

#include "core/suite.h"

namespace isokex {

// The content in ASCII, or nothing if it is binary. The shortest key has 27
// bytes, so fewer than one raw key in 10^11 is mistaken for text.
std::optional<SecretBytes> AsText(std::string_view content);

// The same for a container, whose comments may be in any language. Each other
// character becomes one or more '?', so this takes any content.
SecretBytes AsLooseText(std::string_view content);

// Without the space and the quotes around it.
std::string_view Unquote(std::string_view text);

// The value of a field in what the command printed, as lines of "name: value"
// or as JSON. Nothing if there is none, and empty if there are several.
std::optional<std::string_view> PrintedField(std::string_view text,
                                             std::string_view name);

}  // namespace isokex

#endif  // ISOKEX_KEYS_FILES_TEXT_H_
