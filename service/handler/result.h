// Turns what the core computed into the contract's Result.

#ifndef ISOKEX_SERVICE_HANDLER_RESULT_H_
#define ISOKEX_SERVICE_HANDLER_RESULT_H_

#include "absl/status/status.h"
#include "core/suite.h"
#include "isokex/v1/key_exchange.pb.h"
#include "service/handler/prepared_operation.h"

namespace isokex {

// Also derives the key and seals the private key, where that was asked for.
// `computed` is null exactly when the operation does not need an Engine.
v1::Result MakeResult(const PreparedOperation& operation,
                      const Response* computed);

v1::Result FailedResult(const absl::Status& status);

// The inverse of FailedResult; OK for any other Result.
absl::Status StatusOf(const v1::Result& result);

}  // namespace isokex

#endif  // ISOKEX_SERVICE_HANDLER_RESULT_H_
