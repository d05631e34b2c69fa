// This makes OVERLOADED refusals, with the pause after which a retry may
// succeed. gRPC's clients take that pause in place of their own backoff.

#ifndef ISOKEX_SERVICE_SCHEDULER_PUSHBACK_H_
#define ISOKEX_SERVICE_SCHEDULER_PUSHBACK_H_

#include <chrono>
#include <string_view>

#include "absl/status/status.h"

namespace isokex {

// gRPC's retry design (gRFC A6) names this trailing metadata.
inline constexpr std::string_view kPushbackTrailer = "grpc-retry-pushback-ms";

inline constexpr std::chrono::milliseconds kLeastPushback(100);
// A retry may go to another replica, which has room now.
inline constexpr std::chrono::milliseconds kMostPushback(1000);

// `cause` is a clause, to which advice is added. `until_room` is an estimate.
absl::Status Overloaded(std::string_view cause,
                        std::chrono::duration<double> until_room = {});

// Returns the pause for such a status, within the bounds above. It is
// lengthened at random, so that callers who were refused together do not return
// together.
std::chrono::milliseconds PushbackFor(const absl::Status& overloaded);

}  // namespace isokex

#endif  // ISOKEX_SERVICE_SCHEDULER_PUSHBACK_H_
