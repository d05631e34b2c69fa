#include "service/handler/result.h"

#include <optional>

#include "absl/status/status_macros.h"
#include "absl/status/statusor.h"
#include "service/handler/methods.h"
#include "service/sealing/sealed_key.h"

namespace isokex {
namespace {

// Replaces the raw secret and the raw private key, where that was asked for.
absl::Status DeriveAndSeal(PreparedOperation& operation) {
  Response& response = operation.response;
  if (operation.derivation) {
    ABSL_ASSIGN_OR_RETURN(response.shared_secret,
                          operation.derivation->Derive(response.shared_secret));
  }
  if (const std::optional<SealingTerms>& terms = operation.sealing) {
    ABSL_ASSIGN_OR_RETURN(const Bytes sealed,
                          SealKey(terms->keyring->current(),
                                  {operation.suite, terms->role, terms->caller},
                                  response.private_key, terms->expiry));
    response.private_key.assign(sealed.begin(), sealed.end());
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status WriteResult(PreparedOperation& operation, v1::Result& result) {
  absl::Status failure = operation.response.status;
  if (failure.ok()) {
    failure = DeriveAndSeal(operation);
  } else if (IsKeyFault(ReasonOf(failure)) &&
             operation.method->returns_verdict) {
    failure = absl::OkStatus();
  }
  if (failure.ok()) {
    WriteResponse(*operation.method,
                  {operation.response, operation.sealing.has_value()}, result);
  } else {
    result = FailedResult(failure);
  }
  result.set_id(operation.id);
  return failure;
}

v1::Result FailedResult(const absl::Status& status) {
  v1::Result result;
  v1::Failure& failure = *result.mutable_failure();
  failure.set_code(status.raw_code());
  failure.set_reason(static_cast<v1::Reason>(ReasonOf(status)));
  failure.set_message(status.message());
  return result;
}

absl::Status StatusOf(const v1::Result& result) {
  if (!result.has_failure()) return absl::OkStatus();
  const v1::Failure& failure = result.failure();
  if (failure.reason() == v1::REASON_UNSPECIFIED) {
    return {static_cast<absl::StatusCode>(failure.code()), failure.message()};
  }
  return Refusal(static_cast<Reason>(failure.reason()), failure.message());
}

}  // namespace isokex
