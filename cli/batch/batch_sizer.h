// Sends operations to a server in Batches that it can answer well within the
// timeout, since the work on a Batch that misses its deadline is wasted.

#ifndef ISOKEX_CLI_BATCH_BATCH_SIZER_H_
#define ISOKEX_CLI_BATCH_BATCH_SIZER_H_

#include <condition_variable>
#include <cstddef>
#include <mutex>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "cli/service/service.h"

namespace isokex::cli {

// With several calls in flight, a server has the next while it answers one.
inline constexpr int kCallsAtOnce = 8;

// An operation's cost is the core's estimate of its time. The limit on a
// Batch's cost starts low, and then follows the speed that the server shows.
// Any thread may call the methods.
class BatchSizer {
 public:
  BatchSizer(Service& server, absl::Duration timeout);

  // Returns about how many operations like the latest ones fit in a Batch.
  size_t OperationsPerBatch();

  // Returns a result for each operation, from as many calls as that takes. It
  // takes the operations' content. Once a call has failed, it starts no other.
  absl::StatusOr<v1::BatchResponse> Run(v1::BatchRequest& operations);

 private:
  absl::Duration Limit();
  absl::StatusOr<v1::BatchResponse> Send(const v1::BatchRequest& batch,
                                         absl::Duration cost);

  Service& server_;
  const absl::Duration target_;  // A call should take this long.

  std::mutex mutex_;  // This guards all that follows.
  std::condition_variable answered_;
  absl::Duration limit_;
  absl::Duration in_flight_;
  // This is the mean cost of an operation in the latest Batch.
  absl::Duration latest_cost_ = absl::InfiniteDuration();
  absl::Status failure_;
};

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_BATCH_BATCH_SIZER_H_
