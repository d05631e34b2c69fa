// WipedArray is an array of plain values on the heap, which is wiped when it is
// released.
//
// Unlike WipedVector<T>, it shares one container among all element types. The
// templates that are compiled for every prime and back end use a dozen types,
// and a vector of each would add half to their build time.

#ifndef ISOKEX_CORE_BASE_WIPED_ARRAY_H_
#define ISOKEX_CORE_BASE_WIPED_ARRAY_H_

#include <cstddef>
#include <new>
#include <type_traits>

#include "core/base/bytes.h"

namespace isokex {

template <class T>
class WipedArray {
 public:
  using value_type = T;

  explicit WipedArray(size_t count, const T& value = {})
      : bytes_(count * sizeof(T)) {
    static_assert(std::is_trivially_copyable_v<T> &&
                  alignof(T) <= __STDCPP_DEFAULT_NEW_ALIGNMENT__);
    for (T& element : *this) new (&element) T(value);
  }

  size_t size() const { return bytes_.size() / sizeof(T); }

  T* begin() { return reinterpret_cast<T*>(bytes_.data()); }
  const T* begin() const { return reinterpret_cast<const T*>(bytes_.data()); }
  T* end() { return begin() + size(); }
  const T* end() const { return begin() + size(); }
  T& operator[](size_t index) { return begin()[index]; }
  const T& operator[](size_t index) const { return begin()[index]; }

 private:
  SecretBytes bytes_;
};

}  // namespace isokex

#endif  // ISOKEX_CORE_BASE_WIPED_ARRAY_H_
