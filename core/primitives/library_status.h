// This file turns the results of AWS-LC's functions into statuses.

#ifndef ISOKEX_CORE_PRIMITIVES_LIBRARY_STATUS_H_
#define ISOKEX_CORE_PRIMITIVES_LIBRARY_STATUS_H_

#include <string_view>

#include "absl/status/status.h"

namespace isokex::aws_lc {

// Fails with INTERNAL, "AWS-LC failed to ...", unless `ok`.
absl::Status Require(bool ok, std::string_view action);

// Empties this thread's queue of errors. Returns the reason of the first, which
// tells a bad key from a fault of the library's own.
int TakeErrorReason();

}  // namespace isokex::aws_lc

#endif  // ISOKEX_CORE_PRIMITIVES_LIBRARY_STATUS_H_
