// Watches the memory that the process really holds.
//
// gRPC's quota cannot be the usual bound. It also counts what each connection
// once needed, so a few hundred busy connections exhaust it while most of that
// memory is free, and gRPC then fails every call for seconds, without a reason.

#ifndef ISOKEX_SERVICE_TRANSPORT_MEMORY_GUARD_H_
#define ISOKEX_SERVICE_TRANSPORT_MEMORY_GUARD_H_

#include <cstddef>
#include <functional>
#include <thread>

#include "absl/synchronization/notification.h"

namespace isokex {

class MemoryGuard {
 public:
  enum class Memory { kAmple, kShort, kExhausted };
  // In resident bytes, besides what the open connections need.
  struct Marks {
    size_t is_short;
    size_t is_exhausted;
  };

  // Calls `react` on a thread of its own, the more often the less room there
  // is.
  MemoryGuard(Marks marks, std::function<void(Memory)> react);
  ~MemoryGuard();

 private:
  void Watch();

  const Marks marks_;
  const std::function<void(Memory)> react_;
  absl::Notification stopped_;
  std::thread thread_{&MemoryGuard::Watch, this};
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TRANSPORT_MEMORY_GUARD_H_
