// A static_assert that says which entry of a table is at fault. C++20 allows
// only a literal as the message, but compilers print a template's arguments.

#ifndef ISOKEX_SERVICE_HANDLER_ASSERT_NO_NAME_H_
#define ISOKEX_SERVICE_HANDLER_ASSERT_NO_NAME_H_

#include <string_view>

namespace isokex {

// A string that can be a template's argument. A long one is cut.
struct CulpritName {
  constexpr explicit CulpritName(std::string_view name) {
    name.copy(text, sizeof text - 1);
  }
  char text[48] = {};
};

template <CulpritName kName>
inline constexpr bool kNoCulprit = kName.text[0] == '\0';

}  // namespace isokex

// Fails to compile, and quotes the name, unless the name is empty.
#define ISOKEX_ASSERT_NO_NAME(name, message) \
  static_assert(::isokex::kNoCulprit<::isokex::CulpritName(name)>, message)

#endif  // ISOKEX_SERVICE_HANDLER_ASSERT_NO_NAME_H_
