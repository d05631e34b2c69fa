// A Workspace is scratch memory for arrays that are too large for the stack. It
// may hold secrets, so it is wiped after every pass.

#ifndef ISOKEX_CORE_BASE_WORKSPACE_H_
#define ISOKEX_CORE_BASE_WORKSPACE_H_

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "core/base/bytes.h"

namespace isokex {

// Hands out uninitialised arrays, and keeps the memory for the next call.
class Workspace {
 public:
  Workspace() = default;
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() { Release(); }

  // Returns an array that is valid until Release.
  template <class T>
  std::span<T> Take(size_t count) {
    static_assert(std::is_trivially_destructible_v<T> &&
                  alignof(T) <= sizeof(Line));
    return {static_cast<T*>(TakeBytes(count * sizeof(T))), count};
  }

  // Wipes all that was taken.
  void Release();

 private:
  struct alignas(64) Line {
    std::byte bytes[64];
  };
  struct Block {
    std::unique_ptr<Line[]> lines;
    size_t size;
    size_t used;
  };

  void* TakeBytes(size_t bytes);

  std::vector<Block> blocks_;
};

}  // namespace isokex

#endif  // ISOKEX_CORE_BASE_WORKSPACE_H_
