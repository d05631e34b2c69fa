// While memory is short, the server refuses requests that are still on their
// way in. This chooses which, so that the refusals fall on those who flood.

#ifndef ISOKEX_SERVICE_SCHEDULER_UNREAD_REQUESTS_H_
#define ISOKEX_SERVICE_SCHEDULER_UNREAD_REQUESTS_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace isokex {

// A request of ordinary size arrives within this time of its headers.
inline constexpr std::chrono::milliseconds kSmallRequestTime(5);
// A share's only request may take this long, since it may just be waiting for a
// thread that is busy with a flood.
inline constexpr std::chrono::milliseconds kOnlyRequestTime(50);
// This many slower ones are spared, so that a Batch on a slow link gets
// through.
inline constexpr size_t kSparedSlowRequests = 4;

struct UnreadRequest {
  uint64_t share_id;
  std::chrono::nanoseconds age;
};

// Returns the indices of the requests to refuse. Of the slow ones, it spares
// those whose shares have the fewest unread, and among equals the oldest.
std::vector<size_t> ChooseUnreadToRefuse(
    std::span<const UnreadRequest> requests);

}  // namespace isokex

#endif  // ISOKEX_SERVICE_SCHEDULER_UNREAD_REQUESTS_H_
