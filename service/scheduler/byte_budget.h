// This bounds the memory that accepted calls hold until their replies are read.

#ifndef ISOKEX_SERVICE_SCHEDULER_BYTE_BUDGET_H_
#define ISOKEX_SERVICE_SCHEDULER_BYTE_BUDGET_H_

#include <cstddef>
#include <mutex>

#include "service/scheduler/share.h"

namespace isokex {

// It is thread-safe.
class ByteBudget {
 public:
  // Each share may hold this much, whatever the others hold. It is more than
  // any valid single call is charged.
  static constexpr size_t kLeastShareBytes = size_t{128} << 10;

  explicit ByteBudget(size_t limit) : limit_(limit) {}

  bool TryTake(const Share& share, size_t bytes) {
    const std::scoped_lock lock(mutex_);
    if (!Grants(share, bytes)) return false;
    ledger_.Add(share, bytes);
    return true;
  }

  void GiveBack(const Share& share, size_t bytes) {
    if (bytes == 0) return;
    const std::scoped_lock lock(mutex_);
    ledger_.Subtract(share, bytes);
  }

  size_t used() const {
    const std::scoped_lock lock(mutex_);
    return ledger_.total();
  }
  size_t limit() const { return limit_; }

 private:
  // One caller may take the whole limit, and nothing is taken back from it. So
  // a reserve of the same size serves those who are within their shares.
  bool Grants(const Share& share, size_t bytes) const {
    const size_t total = ledger_.total();
    // An unused budget grants any size, so that no legal call is always
    // refused.
    if (total == 0 || total + bytes <= limit_) return true;
    const size_t held = ledger_.HeldBy(share);
    if (held + bytes <= kLeastShareBytes) return true;
    if (held > 0 && held + bytes > ledger_.FractionFor(share) * limit_) {
      return false;
    }
    // A call takes at most half of what is left, so that large calls leave room
    // for smaller ones (Choudhury and Hahne, 1998).
    return total + (2 * bytes) <= 2 * limit_;
  }

  const size_t limit_;
  mutable std::mutex mutex_;
  ShareLedger ledger_;  // The mutex guards it.
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_SCHEDULER_BYTE_BUDGET_H_
