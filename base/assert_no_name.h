// A static_assert that says which entry of a table is at fault. C++20 allows
// only a literal as the message, but a compiler prints the arguments of a call
// that it cannot evaluate.

#ifndef ISOKEX_BASE_ASSERT_NO_NAME_H_
#define ISOKEX_BASE_ASSERT_NO_NAME_H_

#include <cstdlib>
#include <string_view>

namespace isokex {

constexpr bool NothingIsAtFault(std::string_view name) {
  if (!name.empty()) std::abort();
  return true;
}

}  // namespace isokex

// Fails to compile, and quotes the name, unless the name is empty.
#define ISOKEX_ASSERT_NO_NAME(name, message) \
  static_assert((name).empty(), message);    \
  static_assert(::isokex::NothingIsAtFault(name))

#endif  // ISOKEX_BASE_ASSERT_NO_NAME_H_
