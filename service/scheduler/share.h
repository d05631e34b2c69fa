// Callers divide the workers, the queues and the memory by shares. A share
// limits its caller only while others want theirs.

#ifndef ISOKEX_SERVICE_SCHEDULER_SHARE_H_
#define ISOKEX_SERVICE_SCHEDULER_SHARE_H_

#include <cstddef>
#include <cstdint>
#include <unordered_map>

namespace isokex {

struct Share {
  // The id stands for a caller, a certificate or a connection, and is never
  // shown.
  uint64_t id = 0;
  uint32_t weight = 1;
};

// A ledger records how much of one resource each share holds. It is not
// thread-safe.
class ShareLedger {
 public:
  void Add(const Share& share, uint64_t amount) {
    if (amount == 0) return;
    Holding& holding = holdings_[share.id];
    // A reload of the policy may have changed the weight.
    weights_ = weights_ - holding.weight + share.weight;
    holding = {holding.amount + amount, share.weight};
    total_ += amount;
  }

  void Subtract(const Share& share, uint64_t amount) {
    if (amount == 0) return;
    const auto found = holdings_.find(share.id);
    total_ -= amount;
    found->second.amount -= amount;
    if (found->second.amount > 0) return;
    weights_ -= found->second.weight;
    holdings_.erase(found);
  }

  uint64_t total() const { return total_; }
  size_t holders() const { return holdings_.size(); }
  uint64_t HeldBy(const Share& share) const { return Find(share).amount; }
  // Returns the share's part by weight, among itself and the others that hold
  // something.
  double FractionFor(const Share& share) const {
    return share.weight /
           static_cast<double>(weights_ - Find(share).weight + share.weight);
  }

 private:
  struct Holding {
    uint64_t amount = 0;
    uint32_t weight = 0;
  };

  Holding Find(const Share& share) const {
    const auto found = holdings_.find(share.id);
    return found != holdings_.end() ? found->second : Holding();
  }

  std::unordered_map<uint64_t, Holding> holdings_;  // No amount is 0.
  uint64_t total_ = 0;
  uint64_t weights_ = 0;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_SCHEDULER_SHARE_H_
