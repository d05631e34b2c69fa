// This file defines byte strings, and memory that is wiped when it is released.

#ifndef ISOKEX_CORE_BASE_BYTES_H_
#define ISOKEX_CORE_BASE_BYTES_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace isokex {

// Zeroes memory in a way that the compiler cannot drop.
void Wipe(void* data, size_t size);
// Zeroes this much of the stack below the caller's frame.
void WipeStack(size_t bytes);

template <class T>
struct WipingAllocator {
  using value_type = T;

  WipingAllocator() = default;
  template <class U>
  explicit WipingAllocator(const WipingAllocator<U>& /*other*/) {}

  T* allocate(size_t count) { return std::allocator<T>().allocate(count); }
  void deallocate(T* data, size_t count) {
    Wipe(data, count * sizeof(T));
    std::allocator<T>().deallocate(data, count);
  }
  bool operator==(const WipingAllocator&) const = default;
};

template <class T>
using WipedVector = std::vector<T, WipingAllocator<T>>;

using Bytes = std::vector<uint8_t>;
using SecretBytes = WipedVector<uint8_t>;
using ByteView = std::span<const uint8_t>;
using MutableByteView = std::span<uint8_t>;

inline ByteView AsBytes(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}
inline std::string_view AsString(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace isokex

#endif  // ISOKEX_CORE_BASE_BYTES_H_
