// Watches the process's resident memory, which is the only measure of what
// gRPC holds for requests that are still arriving. docs/architecture.md ("The
// transport") says why gRPC's own quota cannot do this.

#ifndef ISOKEX_SERVICE_TRANSPORT_MEMORY_GUARD_H_
#define ISOKEX_SERVICE_TRANSPORT_MEMORY_GUARD_H_

#include <atomic>
#include <cstddef>
#include <functional>
#include <thread>

#include "absl/synchronization/notification.h"

namespace isokex {

class MemoryGuard {
 public:
  // A connection with TLS holds this much for as long as it is open.
  static constexpr size_t kConnectionBytes = size_t{128} << 10;

  struct Marks {
    // These two are resident bytes, besides what the open connections need.
    size_t is_short;
    size_t is_exhausted;
    // The process is killed at this size. Whatever the connections need, memory
    // is short at half of it, and exhausted at three quarters.
    size_t limit;
  };

  // Measures on a thread of its own, the more often the less room there is,
  // and each time tells `set_exhausted` whether the second mark is passed.
  MemoryGuard(Marks marks, std::function<void(bool)> set_exhausted);
  ~MemoryGuard();

  // Returns whether the first mark is passed. Any thread may call it.
  bool is_short() const { return is_short_; }

 private:
  void Watch();

  const Marks marks_;
  const std::function<void(bool)> set_exhausted_;
  std::atomic<bool> is_short_ = false;
  absl::Notification stopped_;
  std::thread thread_{&MemoryGuard::Watch, this};
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TRANSPORT_MEMORY_GUARD_H_
