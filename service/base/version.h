#ifndef ISOKEX_SERVICE_BASE_VERSION_H_
#define ISOKEX_SERVICE_BASE_VERSION_H_

#include <string_view>

namespace isokex {

inline constexpr std::string_view kVersion = "0.1.0";

}  // namespace isokex

#endif  // ISOKEX_SERVICE_BASE_VERSION_H_
