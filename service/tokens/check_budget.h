// Bounds the time that strangers can make the server spend on their tokens.
//
// A token is checked on the thread that receives everybody's calls. Checks that
// admit nobody may take a tenth of the time. Beyond that, a connection whose
// check has just failed must wait for its next one. Other connections are never
// held back, so a caller's first or rotated token is always checked. A stranger
// gains nothing by connecting again, since a handshake costs more than a check.

#ifndef ISOKEX_SERVICE_TOKENS_CHECK_BUDGET_H_
#define ISOKEX_SERVICE_TOKENS_CHECK_BUDGET_H_

#include <chrono>
#include <cstdint>

#include "service/scheduler/job.h"
#include "service/tokens/recent_map.h"

namespace isokex {

// It is not thread-safe.
class CheckBudget {
 public:
  // Failed checks may take this long before anybody is held back.
  static constexpr std::chrono::milliseconds kBurst{250};
  static constexpr std::chrono::seconds kPause{1};

  bool Allows(uint64_t connection, Clock::time_point now);
  // Records a check that admitted nobody.
  void Charge(uint64_t connection, Clock::time_point start,
              Clock::time_point end);
  // Records that a known caller uses the connection. It is never held back from
  // then on, since a proxy may send callers and strangers down the same one.
  void Trust(uint64_t connection);

 private:
  // Each unit of time that is charged takes this many to earn back.
  static constexpr int kRepayment = 10;

  struct Standing {
    bool trusted = false;
    Clock::time_point paused_until;
  };

  Clock::time_point repaid_at_;
  RecentMap<uint64_t, Standing, 4096> connections_;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TOKENS_CHECK_BUDGET_H_
