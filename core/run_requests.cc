#include "core/run_requests.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "core/schemes/catalog.h"
#include "core/schemes/run_pass.h"

namespace isokex {

RunStats RunRequests(absl::FunctionRef<Selection(const ParameterSet&)> select,
                     DlogMethod dlog, Workspace& workspace,
                     RandomSource& random, std::span<const Request> requests,
                     std::span<Response> responses) {
  std::map<uint32_t, std::vector<PassCall>> groups;
  for (size_t i = 0; i < requests.size(); ++i) {
    responses[i] = {.status = CheckRequest(requests[i])};
    if (responses[i].status.ok())
      groups[LaneGroup(requests[i])].push_back({&requests[i], &responses[i]});
  }
  RunStats stats;
  for (const auto& [group, calls] : groups) {
    const SuiteSpec& suite = *FindSpec(calls[0].request->suite);
    const Selection selection =
        suite.set == nullptr ? Selection{} : select(*suite.set);
    for (std::span<const PassCall> left = calls; !left.empty();) {
      const bool wide =
          selection.wide != nullptr && left.size() >= selection.break_even;
      const size_t count =
          wide ? std::min(left.size(), selection.wide->lanes()) : 1;
      RunPass(suite, wide ? selection.wide : selection.single, dlog, workspace,
              random, left.first(count));
      left = left.subspan(count);
      (wide ? stats.lanes_used : stats.singles) += count;
      if (wide) ++stats.lane_passes;
    }
  }
  return stats;
}

}  // namespace isokex
