#ifndef ISOKEX_BASE_SPELLING_H_
#define ISOKEX_BASE_SPELLING_H_

#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"

namespace isokex {

// Returns the name in lower case, without dashes and underscores.
inline std::string Simplified(std::string_view name) {
  return absl::AsciiStrToLower(
      absl::StrReplaceAll(name, {{"-", ""}, {"_", ""}}));
}

}  // namespace isokex

#endif  // ISOKEX_BASE_SPELLING_H_
