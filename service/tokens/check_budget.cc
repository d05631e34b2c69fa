#include "service/tokens/check_budget.h"

#include <algorithm>

namespace isokex {

bool CheckBudget::Allows(uint64_t connection, Clock::time_point now) {
  if (repaid_at_ <= now + (kRepayment * kBurst)) return true;
  const Standing* const standing = connections_.Find(connection);
  return standing == nullptr || now >= standing->paused_until;
}

void CheckBudget::Charge(uint64_t connection, Clock::time_point start,
                         Clock::time_point end) {
  // The debt has a ceiling, so that the effects of a flood end with it.
  repaid_at_ =
      std::min(std::max(repaid_at_, end) + (kRepayment * (end - start)),
               end + (kRepayment * kBurst) + kPause);
  const Standing* const standing = connections_.Find(connection);
  if (standing != nullptr && standing->trusted) return;
  connections_.Set(connection, {.paused_until = end + kPause});
}

void CheckBudget::Trust(uint64_t connection) {
  connections_.Set(connection, {.trusted = true});
}

}  // namespace isokex
