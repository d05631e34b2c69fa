#include "proto/mapping/result.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "proto/mapping/methods.h"
#include "proto/mapping/wire.h"

namespace isokex {

absl::Status WriteResult(const PreparedOperation& operation,
                         v1::Result& result) {
  absl::Status failure = operation.response.status;
  if (IsKeyFault(ReasonOf(failure)) && operation.spec->outputs.verdict)
    failure = absl::OkStatus();
  if (failure.ok()) {
    WriteResponse(*FindMethod(operation.spec->name),
                  {operation.response, operation.sealing.has_value()}, result);
  } else {
    result = FailedResult(failure);
  }
  result.set_id(operation.id);
  return failure;
}

absl::Status CheckReplySize(std::span<const PreparedOperation> operations) {
  // These cover a Result's tags and lengths, and the words of a fault that only
  // computing finds.
  constexpr size_t kFramingBytes = 32;
  constexpr size_t kLateFaultBytes = 512;
  size_t bytes = 0;
  for (const PreparedOperation& operation : operations) {
    bytes += kFramingBytes + operation.id.size() +
             (operation.request
                  ? std::max(operation.MostResponseBytes(), kLateFaultBytes)
                  : operation.response.status.message().size());
  }
  if (bytes <= kMaxMessageBytes) return absl::OkStatus();
  return Refusal(Reason::kBatchTooLarge,
                 absl::StrCat("the reply could have ", bytes,
                              " bytes, and a client reads ", kMaxMessageBytes,
                              " at most; send fewer operations in a Batch"));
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
