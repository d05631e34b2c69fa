// A bound on the memory that accepted calls hold.

#ifndef ISOKEX_SERVICE_SCHEDULER_BYTE_BUDGET_H_
#define ISOKEX_SERVICE_SCHEDULER_BYTE_BUDGET_H_

#include <atomic>
#include <cstddef>

namespace isokex {

// Thread-safe.
class ByteBudget {
 public:
  explicit ByteBudget(size_t limit) : limit_(limit) {}

  // An unused budget grants any size, so that no legal call is always refused.
  bool TryTake(size_t bytes) {
    size_t used = used_.load();
    while (used == 0 || used + bytes <= limit_) {
      if (used_.compare_exchange_weak(used, used + bytes)) return true;
    }
    return false;
  }
  void GiveBack(size_t bytes) { used_ -= bytes; }

  size_t used() const { return used_; }
  size_t limit() const { return limit_; }

 private:
  const size_t limit_;
  std::atomic<size_t> used_ = 0;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_SCHEDULER_BYTE_BUDGET_H_
