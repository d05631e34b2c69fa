// The public Engine: an Executor that also checks and groups its requests.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/status_macros.h"
#include "absl/status/statusor.h"
#include "core/engine/checked_request.h"
#include "core/engine/executor.h"
#include "core/suite.h"

namespace isokex {

struct Engine::State {
  Executor executor;
};

absl::StatusOr<Engine> Engine::Create(EngineOptions options) {
  ABSL_ASSIGN_OR_RETURN(Executor executor, Executor::Create(options));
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

}  // namespace isokex
