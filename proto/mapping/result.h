// Turns an operation's response, or a failed status, into the contract's
// Result.

#ifndef ISOKEX_PROTO_MAPPING_RESULT_H_
#define ISOKEX_PROTO_MAPPING_RESULT_H_

#include <span>

#include "absl/status/status.h"
#include "core/suite.h"
#include "isokex/v1/key_exchange.pb.h"
#include "operations/prepared_operation.h"

namespace isokex {

// Fills `result` from a finished operation. Returns the failure that `result`
// then holds, or OK. A verdict that a key is invalid is no failure.
absl::Status WriteResult(const PreparedOperation& operation,
                         v1::Result& result);

// Refuses a Batch with BATCH_TOO_LARGE, before it is computed, if its reply
// could be longer than a client reads.
absl::Status CheckReplySize(std::span<const PreparedOperation> operations);

v1::Result FailedResult(const absl::Status& status);

// Undoes FailedResult, and returns OK for any other Result.
absl::Status StatusOf(const v1::Result& result);

}  // namespace isokex

#endif  // ISOKEX_PROTO_MAPPING_RESULT_H_
