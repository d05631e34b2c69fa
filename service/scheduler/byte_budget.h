// A bound on the memory that accepted calls hold, until their replies are read.

#ifndef ISOKEX_SERVICE_SCHEDULER_BYTE_BUDGET_H_
#define ISOKEX_SERVICE_SCHEDULER_BYTE_BUDGET_H_

#include <cstddef>
#include <mutex>

#include "service/scheduler/share.h"

namespace isokex {

// Thread-safe.
class ByteBudget {
 public:
  explicit ByteBudget(size_t limit) : limit_(limit) {}

  // An unused budget grants any size, so that no legal call is always refused.
  //
  // One caller may take the whole limit, and nothing is taken back from it. So
  // a full budget still serves those within their shares, up to twice its
  // limit, and refuses the others until it has room again.
  bool TryTake(const Share& share, size_t bytes) {
    const std::scoped_lock lock(mutex_);
    const size_t total = ledger_.total() + bytes;
    if (ledger_.total() > 0 && total > limit_) {
      const size_t held = ledger_.HeldBy(share);
      const bool over_share =
          held > 0 && held + bytes > ledger_.FractionFor(share) * limit_;
      if (over_share || total > 2 * limit_) return false;
    }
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
  const size_t limit_;
  mutable std::mutex mutex_;
  ShareLedger ledger_;  // Guarded by mutex_.
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_SCHEDULER_BYTE_BUDGET_H_
