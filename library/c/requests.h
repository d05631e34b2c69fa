// Reads the C interface's requests for the Pipeline.

#ifndef ISOKEX_LIBRARY_C_REQUESTS_H_
#define ISOKEX_LIBRARY_C_REQUESTS_H_

#include "absl/status/statusor.h"
#include "library/c/isokex.h"
#include "operations/request.h"

namespace isokex {

// Refuses what only C can get wrong, such as an unknown flag. The result points
// into the caller's memory.
absl::StatusOr<OperationRequest> ReadCRequest(const isokex_request& given);

}  // namespace isokex

#endif  // ISOKEX_LIBRARY_C_REQUESTS_H_
