#include "service/scheduler/group_runner.h"

#include <utility>

#include "absl/status/status_macros.h"

namespace isokex {
namespace {

class ExecutorRunner final : public GroupRunner {
 public:
  ExecutorRunner(Executor for_short, Executor for_long)
      : for_short_(std::move(for_short)), for_long_(std::move(for_long)) {}

  size_t PassSize(const CheckedRequest& request) const override {
    return for_short_.PassSize(request);
  }
  RunStats RunGroup(std::span<const Executor::Item> group,
                    Pacer* pacer) override {
    Executor& executor = pacer != nullptr ? for_long_ : for_short_;
    return executor.RunGroup(group, SystemRandom(), pacer);
  }

 private:
  // Two, since a long pass keeps its workspace while it pauses.
  Executor for_short_;
  Executor for_long_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<GroupRunner>> CreateGroupRunner(
    const EngineOptions& options) {
  ABSL_ASSIGN_OR_RETURN(Executor for_short, Executor::Create(options));
  ABSL_ASSIGN_OR_RETURN(Executor for_long, Executor::Create(options));
  return std::make_unique<ExecutorRunner>(std::move(for_short),
                                          std::move(for_long));
}

}  // namespace isokex
