// A pass is a few calls of one suite and operation that are computed together.
// An operation is written as steps over the whole pass, each from values of one
// type to values of another. A call that fails takes no part in later steps.

#ifndef ISOKEX_CORE_SCHEME_PASS_H_
#define ISOKEX_CORE_SCHEME_PASS_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/base/wiped_array.h"
#include "core/base/workspace.h"
#include "core/suite.h"

namespace isokex {

// Lets a thread's owner use the time in the middle of a long pass, or end it.
class Pacer {
 public:
  virtual ~Pacer() = default;
  // A scheme that IsPaced calls this at least every few milliseconds, at points
  // that no secret decides. It may compute other passes, with other Resources.
  // Unless it returns OK, the pass ends and its calls fail with that status.
  virtual absl::Status Pause() = 0;
};

// A scheme computes with these.
struct Resources {
  Backend backend;  // This is never kAuto.
  // This says whether to use the lanes that Scheme::PlanLanes offered.
  bool in_lanes = false;
  DlogMethod dlog;
  Workspace& workspace;
  RandomSource& random;
  Pacer* pacer = nullptr;
};

// This pairs a request with the place for its answer. The fields that its
// operation lacks are unset.
struct PassCall {
  const Request& request;
  Response& response;
};

// This holds a value for each call of a pass. A call may have none.
template <class T>
using PerCall = WipedVector<std::optional<T>>;

// A scheme that computes one call at a time needs only ForEach.
//
// Each step is given a call's values from `inputs`. It skips the calls that
// have failed, and those that lack one of the values.
class Pass {
 public:
  Pass(const Resources& resources, std::span<const PassCall> calls)
      : resources_(resources), calls_(calls) {}

  const Resources& resources() const { return resources_; }
  // The first request stands for all, which agree in their operation and their
  // Scheme::Variant.
  const Request& first_request() const { return calls_.front().request; }

  // Runs step(call, values...), which returns nothing, or the call's status.
  template <class Step, class... Inputs>
  void ForEach(Step step, const PerCall<Inputs>&... inputs) const {
    for (size_t i = 0; i < calls_.size(); ++i) {
      if (!TakesPart(i, inputs...)) continue;
      if constexpr (std::is_void_v<decltype(step(calls_[i], *inputs[i]...))>) {
        step(calls_[i], *inputs[i]...);
      } else {
        calls_[i].response.status = step(calls_[i], *inputs[i]...);
      }
    }
  }

  // Collects step(call, values...), which returns a T, an absl::StatusOr<T> if
  // it can fail the call, or a std::optional<T> if it can leave it without one.
  template <class T, class Step, class... Inputs>
  PerCall<T> Map(Step step, const PerCall<Inputs>&... inputs) const {
    PerCall<T> outputs(calls_.size());
    for (size_t i = 0; i < calls_.size(); ++i) {
      if (!TakesPart(i, inputs...)) continue;
      auto output = step(calls_[i], *inputs[i]...);
      if constexpr (!std::is_same_v<decltype(output), absl::StatusOr<T>>) {
        outputs[i] = std::move(output);
      } else if (output.ok()) {
        outputs[i] = *std::move(output);
      } else {
        calls_[i].response.status = output.status();
      }
    }
    return outputs;
  }

  // Runs step(values...) once for all calls, if any takes part. Its arguments
  // and its result are WipedArrays with an entry for each of those.
  template <class Step, class... Inputs>
  auto InLanes(Step step, const PerCall<Inputs>&... inputs) const {
    std::vector<size_t> members;
    for (size_t i = 0; i < calls_.size(); ++i) {
      if (TakesPart(i, inputs...)) members.push_back(i);
    }
    using Results = std::invoke_result_t<Step, WipedArray<Inputs>...>;
    PerCall<typename Results::value_type> outputs(calls_.size());
    if (members.empty()) return outputs;
    const Results results = step(Pick(inputs, members)...);
    for (size_t lane = 0; lane < members.size(); ++lane)
      outputs[members[lane]].emplace(results[lane]);
    return outputs;
  }

  // Returns a field of each request.
  PerCall<ByteView> Input(ByteView Request::* field) const {
    return Map<ByteView>(
        [field](const PassCall& call) { return call.request.*field; });
  }

  // Returns views of byte strings, which must outlive them.
  template <class T>
  PerCall<ByteView> ViewsOf(const PerCall<T>& strings) const {
    return Map<ByteView>([](const PassCall&, ByteView view) { return view; },
                         strings);
  }

  // Writes the values into a field of the responses.
  template <class T>
  void Output(T Response::* field, const PerCall<T>& values) const {
    ForEach([field](const PassCall& call,
                    const T& value) { call.response.*field = value; },
            values);
  }

  // Makes the values optional, so that a step also sees the calls without one.
  template <class T>
  static PerCall<std::optional<T>> OrNone(const PerCall<T>& values) {
    PerCall<std::optional<T>> all(values.size());
    for (size_t i = 0; i < values.size(); ++i) all[i].emplace(values[i]);
    return all;
  }

 private:
  template <class... Inputs>
  bool TakesPart(size_t call, const PerCall<Inputs>&... inputs) const {
    return (calls_[call].response.status.ok() && ... &&
            inputs[call].has_value());
  }

  template <class T>
  static WipedArray<T> Pick(const PerCall<T>& values,
                            std::span<const size_t> members) {
    WipedArray<T> picked(members.size());
    for (size_t lane = 0; lane < members.size(); ++lane)
      picked[lane] = *values[members[lane]];
    return picked;
  }

  const Resources& resources_;
  std::span<const PassCall> calls_;
};

// Returns Bob for Alice, and Alice for Bob. No role stays none.
constexpr Role OtherRole(Role role) {
  if (role == Role::kUnspecified) return role;
  return role == Role::kAlice ? Role::kBob : Role::kAlice;
}

constexpr std::string_view RoleName(Role role) {
  return role == Role::kAlice ? "Alice" : "Bob";
}

}  // namespace isokex

#endif  // ISOKEX_CORE_SCHEME_PASS_H_
