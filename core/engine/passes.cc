#include "core/engine/passes.h"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace isokex {

RunStats RunInPasses(const Scheme& scheme, const OperationSpec& operation,
                     Resources resources, std::span<const PassCall> calls) {
  const LanePlan plan = scheme.PlanLanes(resources.backend);
  RunStats stats;
  while (!calls.empty()) {
    resources.in_lanes = plan.lanes > 1 && calls.size() >= plan.break_even;
    const size_t count =
        resources.in_lanes ? std::min(calls.size(), plan.pass_size()) : 1;
    const std::span<const PassCall> pass = calls.first(count);
    calls = calls.subspan(count);

    for (const PassCall& call : pass) call.response = {};
    operation.implementation.run(scheme, Pass(resources, pass));
    WipeAfter(scheme, resources);
    // A failed call keeps nothing of what its earlier steps wrote.
    for (const PassCall& call : pass) {
      if (!call.response.status.ok())
        call.response = {.status = std::move(call.response.status)};
    }
    (resources.in_lanes ? stats.lanes_used : stats.singles) += count;
    if (!resources.in_lanes) continue;
    ++stats.lane_passes;
    stats.lanes_offered += (count + plan.lanes - 1) / plan.lanes * plan.lanes;
  }
  return stats;
}

}  // namespace isokex
