// Turns an operation's response, or a failed status, into the contract's
// Result.

#ifndef ISOKEX_SERVICE_HANDLER_RESULT_H_
#define ISOKEX_SERVICE_HANDLER_RESULT_H_

#include "absl/status/status.h"
#include "core/suite.h"
#include "isokex/v1/key_exchange.pb.h"
#include "service/handler/prepared_operation.h"

namespace isokex {

// Fills `result` from the operation's response, after deriving the key and
// sealing the private key if that was asked for. Call it once. Returns the
// failure that `result` then holds, or OK.
absl::Status WriteResult(PreparedOperation& operation, v1::Result& result);

v1::Result FailedResult(const absl::Status& status);

// The inverse of FailedResult; OK for any other Result.
absl::Status StatusOf(const v1::Result& result);

}  // namespace isokex

#endif  // ISOKEX_SERVICE_HANDLER_RESULT_H_
