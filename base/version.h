#ifndef ISOKEX_BASE_VERSION_H_
#define ISOKEX_BASE_VERSION_H_

#include <string_view>

namespace isokex {

inline constexpr std::string_view kVersion = "0.2.0";

}  // namespace isokex

#endif  // ISOKEX_BASE_VERSION_H_
