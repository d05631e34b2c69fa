// An Executor computes requests that are already checked and grouped. The
// public Engine checks and groups for its callers; a server's workers use this
// directly.

#ifndef ISOKEX_CORE_ENGINE_EXECUTOR_H_
#define ISOKEX_CORE_ENGINE_EXECUTOR_H_

#include <cstddef>
#include <memory>
#include <span>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/base/workspace.h"
#include "core/engine/checked_request.h"
#include "core/scheme/pass.h"
#include "core/suite.h"

namespace isokex {

// Each thread needs its own, and kEngineStackBytes of stack. Stack and scratch
// memory are wiped before each method returns.
class Executor {
 public:
  // This pairs a request with the place for its answer.
  struct Item {
    const CheckedRequest* request;
    Response* response;
  };

  // Fails if this CPU lacks the back end.
  static absl::StatusOr<Executor> Create(EngineOptions options = {});

  // This is never kAuto.
  Backend backend() const { return options_.backend; }
  // Returns how many requests like this one one pass can hold.
  size_t PassSize(const CheckedRequest& request) const;

  // Checks every family of schemes against a known answer, on each back end in
  // use.
  absl::Status SelfTest();

  // Answers requests of one lane group, in lanes where that is faster for their
  // count. The pacer must not use this Executor.
  RunStats RunGroup(std::span<const Item> group,
                    RandomSource& random = SystemRandom(),
                    Pacer* pacer = nullptr);

  // Answers any mix of requests, by sorting them into lane groups, which run in
  // no promised order. The pacer is also asked before each pass, and its
  // failure answers all that are left.
  RunStats RunAll(std::span<Item> items, RandomSource& random = SystemRandom(),
                  Pacer* pacer = nullptr);

  // Returns what is needed to call a scheme directly, after which the caller
  // must WipeAfter it.
  Resources resources(RandomSource& random = SystemRandom());

 private:
  explicit Executor(EngineOptions options) : options_(options) {}

  EngineOptions options_;
  std::unique_ptr<Workspace> workspace_ = std::make_unique<Workspace>();
};

}  // namespace isokex

#endif  // ISOKEX_CORE_ENGINE_EXECUTOR_H_
