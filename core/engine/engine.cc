// The public Engine: an Executor that also checks and groups its requests.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "core/engine/checked_request.h"
#include "core/engine/executor.h"
#include "core/engine/passes.h"
#include "core/scheme/scheme.h"
#include "core/suite.h"

namespace isokex {
namespace {

// Runs a method of IsogenyStudy on a key that `request` would accept.
template <class Result, class Method>
absl::StatusOr<Result> Study(Executor& executor, const Request& request,
                             Method method, ByteView key) {
  ISOKEX_ASSIGN(const CheckedRequest checked, CheckedRequest::Of(request));
  const Scheme& scheme = checked.fields().scheme();
  const auto* study = As<IsogenyStudy>(scheme);
  if (study == nullptr) {
    return Refusal(
        Reason::kUnsupportedOperation,
        absl::StrCat(checked.fields().suite().name, " uses no isogenies"));
  }
  const Resources resources = executor.resources();
  absl::StatusOr<Result> result =
      (study->*method)(resources, request.role, key);
  WipeAfter(scheme, resources);
  return result;
}

}  // namespace

struct Engine::State {
  Executor executor;
};

absl::StatusOr<Engine> Engine::Create(EngineOptions options) {
  ISOKEX_ASSIGN(Executor executor, Executor::Create(options));
  return Engine(std::make_unique<State>(State{std::move(executor)}));
}

Engine::Engine(std::unique_ptr<State> state) : state_(std::move(state)) {}
Engine::Engine(Engine&&) noexcept = default;
Engine& Engine::operator=(Engine&&) noexcept = default;
Engine::~Engine() = default;

RunStats Engine::Run(std::span<const Request> requests,
                     std::span<Response> responses, RandomSource& random) {
  std::vector<CheckedRequest> accepted;
  accepted.reserve(requests.size());  // The items point into it.
  std::vector<Executor::Item> items;
  for (size_t i = 0; i < requests.size(); ++i) {
    const absl::StatusOr<CheckedRequest> checked =
        CheckedRequest::Of(requests[i]);
    responses[i] = {.status = checked.status()};
    if (checked.ok())
      items.push_back({&accepted.emplace_back(*checked), &responses[i]});
  }
  return state_->executor.RunAll(items, random);
}

Response Engine::Run(const Request& request, RandomSource& random) {
  Response response;
  Run({&request, 1}, {&response, 1}, random);
  return response;
}

absl::StatusOr<std::vector<WalkStep>> Engine::Trace(Suite suite, Role role,
                                                    ByteView private_key) {
  return Study<std::vector<WalkStep>>(state_->executor,
                                      {.operation = Operation::kDerivePublicKey,
                                       .suite = suite,
                                       .role = role,
                                       .private_key = private_key},
                                      &IsogenyStudy::Trace, private_key);
}

absl::StatusOr<CurveInfo> Engine::CurveOf(Suite suite, Role role,
                                          ByteView public_key) {
  return Study<CurveInfo>(state_->executor,
                          {.operation = Operation::kValidatePublicKey,
                           .suite = suite,
                           .role = role,
                           .public_key = public_key},
                          &IsogenyStudy::CurveOf, public_key);
}

}  // namespace isokex
