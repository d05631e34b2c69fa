// What the functions of the C interface have in common: they keep a fork away
// while they hold locks, and they answer in an isokex_response.

#ifndef ISOKEX_LIBRARY_C_LIBRARY_CALL_H_
#define ISOKEX_LIBRARY_C_LIBRARY_CALL_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "core/suite.h"
#include "library/c/isokex.h"

namespace isokex {

// While one of these exists, fork() waits. A child therefore inherits no lock
// of ours or of OpenSSL's from a thread that it lacks. A thread may hold one at
// a time.
class ForkBarrier {
 public:
  ForkBarrier();
  ForkBarrier(const ForkBarrier&) = delete;
  ForkBarrier& operator=(const ForkBarrier&) = delete;
  ~ForkBarrier();
};

inline constexpr isokex_response kOutOfMemory = {
    .code = static_cast<int32_t>(absl::StatusCode::kResourceExhausted),
    .message = "out of memory"};

// Hands the response over to the caller, who frees it.
void Publish(Response response, isokex_response& out);

// Starts OpenSSL, runs `work` on a stack that is unmapped afterwards, and
// publishes its response unless `out` is null. Returns the response's code.
int32_t RunOnNewStack(absl::FunctionRef<Response()> work, isokex_response* out);

}  // namespace isokex

#endif  // ISOKEX_LIBRARY_C_LIBRARY_CALL_H_
