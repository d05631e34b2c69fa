#include "core/engine/study.h"

#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "core/engine/catalog.h"
#include "core/engine/executor.h"
#include "core/engine/passes.h"

namespace isokex {
namespace {

// Returns ask(study, resources), if the suite has isogenies.
template <class Result, class Ask>
absl::StatusOr<Result> Study(Suite suite, EngineOptions options, Ask ask) {
  const Scheme* const scheme = FindScheme(suite);
  if (scheme == nullptr) return CheckFields({.suite = suite});
  const auto* const study = As<IsogenyStudy>(*scheme);
  if (study == nullptr) {
    return Refusal(Reason::kUnsupportedOperation,
                   absl::StrCat(FindSuite(suite)->name, " uses no isogenies"));
  }
  ABSL_ASSIGN_OR_RETURN(Executor executor, Executor::Create(options));
  const Resources resources = executor.resources();
  absl::StatusOr<Result> result = ask(*study, resources);
  WipeAfter(*scheme, resources);
  return result;
}

absl::Status StatusOfRunning(const Request& request, EngineOptions options) {
  ABSL_ASSIGN_OR_RETURN(Engine engine, Engine::Create(options));
  return engine.Run(request).status;
}

}  // namespace

absl::StatusOr<IsogenyParameters> ParametersOf(Suite suite,
                                               EngineOptions options) {
  return Study<IsogenyParameters>(
      suite, options, [](const IsogenyStudy& study, const Resources& with) {
        return study.Parameters(with);
      });
}

absl::StatusOr<KeyGeometry> InspectKey(Suite suite, Role role,
                                       ByteView public_key,
                                       EngineOptions options) {
  const Request validation = {.operation = Operation::kValidatePublicKey,
                              .suite = suite,
                              .role = role,
                              .public_key = public_key};
  return Study<KeyGeometry>(
      suite, options,
      [&](const IsogenyStudy& study,
          const Resources& with) -> absl::StatusOr<KeyGeometry> {
        ABSL_RETURN_IF_ERROR(CheckedRequest::Of(validation).status());
        return study.Inspect(with, role, public_key,
                             StatusOfRunning(validation, options).ok());
      });
}

absl::StatusOr<std::vector<WalkStep>> TraceWalkVartime(
    Suite suite, Role role, ByteView private_key,
    std::optional<ByteView> peer_public_key, EngineOptions options) {
  const Request traced = {.operation = peer_public_key
                                           ? Operation::kComputeSharedSecret
                                           : Operation::kDerivePublicKey,
                          .suite = suite,
                          .role = role,
                          .private_key = private_key,
                          .public_key = peer_public_key.value_or(ByteView())};
  return Study<std::vector<WalkStep>>(
      suite, options,
      [&](const IsogenyStudy& study,
          const Resources& with) -> absl::StatusOr<std::vector<WalkStep>> {
        ABSL_RETURN_IF_ERROR(StatusOfRunning(traced, options));
        return study.TraceVartime(with, role, private_key, traced.public_key);
      });
}

}  // namespace isokex
