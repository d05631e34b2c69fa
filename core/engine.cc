#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/backends/selection.h"
#include "core/base/status_macros.h"
#include "core/base/workspace.h"
#include "core/run_requests.h"
#include "core/schemes/catalog.h"
#include "core/schemes/parameter_set.h"
#include "core/schemes/self_test.h"
#include "core/schemes/study.h"
#include "core/suite.h"

namespace isokex {

struct Engine::State {
  // Runs `look` on the isogeny suite of a request that has no fault.
  template <class Result, class Look>
  absl::StatusOr<Result> Study(const Request& request, Look look) {
    ISOKEX_TRY(CheckRequest(request));
    const SuiteSpec& suite = *FindSpec(request.suite);
    if (suite.set == nullptr) {
      return Refusal(Reason::kUnsupportedOperation,
                     absl::StrCat(suite.info.name, " uses no isogenies"));
    }
    const Arithmetic& arithmetic =
        *SelectArithmetic(options.backend, *suite.set).single;
    absl::StatusOr<Result> result = look(suite, arithmetic);
    workspace.Release();
    WipeStack(arithmetic.stack_bytes());
    return result;
  }

  EngineOptions options;
  Workspace workspace;
};

absl::StatusOr<Engine> Engine::Create(EngineOptions options) {
  const std::vector<Backend> available = AvailableBackends();
  if (options.backend == Backend::kAuto) options.backend = available.back();
  if (std::ranges::find(available, options.backend) == available.end()) {
    const auto append = [](std::string* out, Backend backend) {
      absl::StrAppend(out, BackendName(backend));
    };
    return absl::FailedPreconditionError(absl::StrCat(
        "this CPU cannot run the ", BackendName(options.backend),
        " back end; it can run ", absl::StrJoin(available, ", ", append)));
  }
  auto state = std::make_unique<State>();
  state->options = options;
  return Engine(std::move(state));
}

Engine::Engine(std::unique_ptr<State> state) : state_(std::move(state)) {}
Engine::Engine(Engine&&) noexcept = default;
Engine& Engine::operator=(Engine&&) noexcept = default;
Engine::~Engine() = default;

Backend Engine::backend() const { return state_->options.backend; }

size_t Engine::Lanes(const Request& request) const {
  const SuiteSpec* suite = FindSpec(request.suite);
  if (suite == nullptr || suite->set == nullptr) return 1;
  const Arithmetic* wide = SelectArithmetic(backend(), *suite->set).wide;
  return wide == nullptr ? 1 : wide->lanes();
}

absl::Status Engine::SelfTest() {
  for (const ParameterSet* set : {&kP434, &kP503, &kP610, &kP751}) {
    const Selection selection = SelectArithmetic(backend(), *set);
    for (const Arithmetic* arithmetic : {selection.single, selection.wide}) {
      if (arithmetic != nullptr &&
          !GivesKnownAnswer(*arithmetic, *set, state_->workspace)) {
        return absl::InternalError(
            absl::StrCat("the ", BackendName(backend()),
                         " back end gives a wrong answer for ", set->name));
      }
    }
  }
  return absl::OkStatus();
}

RunStats Engine::Run(std::span<const Request> requests,
                     std::span<Response> responses, RandomSource& random) {
  const auto select = [&](const ParameterSet& set) {
    return SelectArithmetic(backend(), set);
  };
  return RunRequests(select, state_->options.dlog, state_->workspace, random,
                     requests, responses);
}

Response Engine::Run(const Request& request, RandomSource& random) {
  Response response;
  Run({&request, 1}, {&response, 1}, random);
  return response;
}

absl::StatusOr<std::vector<WalkStep>> Engine::Trace(Suite suite, Role role,
                                                    ByteView private_key) {
  return state_->Study<std::vector<WalkStep>>(
      {.operation = Operation::kDerivePublicKey,
       .suite = suite,
       .role = role,
       .private_key = private_key},
      [&](const SuiteSpec& spec, const Arithmetic& arithmetic) {
        return TraceWalk(spec, role, private_key, arithmetic,
                         state_->workspace);
      });
}

absl::StatusOr<CurveInfo> Engine::CurveOf(Suite suite, Role role,
                                          ByteView public_key) {
  return state_->Study<CurveInfo>(
      {.operation = Operation::kValidatePublicKey,
       .suite = suite,
       .role = role,
       .public_key = public_key},
      [&](const SuiteSpec& spec, const Arithmetic& arithmetic) {
        return CurveOfKey(spec, role, public_key, arithmetic,
                          state_->workspace);
      });
}

}  // namespace isokex
