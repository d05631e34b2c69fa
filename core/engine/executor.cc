#include "core/engine/executor.h"

#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/engine/catalog.h"
#include "core/engine/passes.h"
#include "core/scheme/scheme.h"

namespace isokex {

absl::StatusOr<Executor> Executor::Create(EngineOptions options) {
  const std::vector<Backend> available = AvailableBackends();
  if (options.backend == Backend::kAuto) options.backend = FastestBackend();
  if (std::ranges::find(available, options.backend) != available.end())
    return Executor(options);
  const auto append = [](std::string* out, Backend backend) {
    absl::StrAppend(out, BackendName(backend));
  };
  return absl::FailedPreconditionError(absl::StrCat(
      "this CPU cannot run the ", BackendName(options.backend),
      " back end; it can run ", absl::StrJoin(available, ", ", append)));
}

size_t Executor::PassSize(const CheckedRequest& request) const {
  return request.fields().scheme().PlanLanes(backend()).pass_size();
}

Resources Executor::resources(RandomSource& random) {
  return {.backend = backend(),
          .dlog = options_.dlog,
          .workspace = *workspace_,
          .random = random};
}

absl::Status Executor::SelfTest() {
  std::set<std::string_view> tested;
  for (const SuiteInfo& suite : AllSuites()) {
    const Scheme& scheme = *FindScheme(suite.suite);
    const KnownAnswer answer = scheme.known_answer();
    if (!tested.insert(answer.subject).second) continue;
    Resources in_use = resources();
    absl::StatusOr<bool> right = answer.holds(in_use);
    in_use.in_lanes = scheme.PlanLanes(backend()).lanes > 1;
    if (in_use.in_lanes && right.value_or(false)) right = answer.holds(in_use);
    workspace_->Release();
    if (!right.ok()) {
      return absl::InternalError(absl::StrCat(
          answer.subject, " cannot run: ", right.status().message()));
    }
    if (!*right) {
      return absl::InternalError(
          absl::StrCat("the ", BackendName(backend()),
                       " back end gives a wrong answer for ", answer.subject));
    }
  }
  return absl::OkStatus();
}

RunStats Executor::RunGroup(std::span<const Item> group, RandomSource& random,
                            Pacer* pacer) {
  if (group.empty()) return {};
  std::vector<PassCall> calls;
  calls.reserve(group.size());
  for (const Item& item : group)
    calls.push_back({item.request->request(), *item.response});
  const CheckedFields& shared = group.front().request->fields();
  Resources in_use = resources(random);
  in_use.pacer = pacer;
  return RunInPasses(shared.scheme(), shared.operation(), in_use, calls);
}

RunStats Executor::RunAll(std::span<Item> items, RandomSource& random,
                          Pacer* pacer) {
  const auto group_of = [](const Item& item) {
    return item.request->lane_group();
  };
  // Sorting allocates, which a call of ten microseconds would notice.
  if (!std::ranges::is_sorted(items, {}, group_of))
    std::ranges::stable_sort(items, {}, group_of);
  RunStats total;
  while (!items.empty()) {
    if (const absl::Status paused = pacer ? pacer->Pause() : absl::OkStatus();
        !paused.ok()) {
      for (const Item& item : items) *item.response = {.status = paused};
      break;
    }
    const std::span<Item> pass =
        items.first(std::min(items.size(), PassSize(*items.front().request)));
    const auto end =
        std::ranges::upper_bound(pass, group_of(items.front()), {}, group_of);
    const RunStats stats = RunGroup({items.begin(), end}, random, pacer);
    items = {end, items.end()};
    total.lane_passes += stats.lane_passes;
    total.lanes_offered += stats.lanes_offered;
    total.lanes_used += stats.lanes_used;
    total.singles += stats.singles;
  }
  return total;
}

}  // namespace isokex
