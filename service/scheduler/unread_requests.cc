#include "service/scheduler/unread_requests.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace isokex {

std::vector<size_t> ChooseUnreadToRefuse(
    std::span<const UnreadRequest> requests) {
  std::unordered_map<uint64_t, size_t> counts;
  for (const UnreadRequest& request : requests) ++counts[request.share_id];
  std::vector<size_t> slow;
  for (size_t i = 0; i < requests.size(); ++i) {
    const bool is_only = counts[requests[i].share_id] == 1;
    if (requests[i].age > (is_only ? kOnlyRequestTime : kSmallRequestTime)) {
      slow.push_back(i);
    }
  }
  if (slow.size() <= kSparedSlowRequests) return {};
  const auto first_refused = slow.begin() + kSparedSlowRequests;
  std::ranges::nth_element(slow, first_refused, {}, [&](size_t i) {
    return std::pair(counts[requests[i].share_id], -requests[i].age);
  });
  return {first_refused, slow.end()};
}

}  // namespace isokex
