#include "cli/batch/batch_sizer.h"

#include <algorithm>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status_macros.h"
#include "absl/time/clock.h"
#include "core/engine/checked_request.h"
#include "proto/mapping/wire.h"

namespace isokex::cli {
namespace {

absl::Duration CostOf(const v1::Operation& operation) {
  // Even an operation that is refused takes some time.
  constexpr uint32_t kLeastMicros = 10;
  return absl::Microseconds(
      std::max(kLeastMicros, EstimatedMicros(ReadRequest(operation))));
}

}  // namespace

// The first calls together are a tenth of the timeout, so they are answered
// even by one worker that is several times slower than the estimates.
BatchSizer::BatchSizer(Service& server, absl::Duration timeout)
    : server_(server), target_(timeout / 10), limit_(target_ / kCallsAtOnce) {}

size_t BatchSizer::OperationsPerBatch() {
  const std::scoped_lock lock(mutex_);
  return std::max<int64_t>(1, limit_ / latest_cost_);
}

absl::Duration BatchSizer::Limit() {
  const std::scoped_lock lock(mutex_);
  return limit_;
}

absl::StatusOr<v1::BatchResponse> BatchSizer::Run(
    v1::BatchRequest& operations) {
  v1::BatchResponse results;
  for (int next = 0; next < operations.operations_size();) {
    v1::BatchRequest batch;
    const absl::Cleanup wipe = [&] { WipeSecrets(batch); };
    absl::Duration cost;
    for (const absl::Duration limit = Limit();
         next < operations.operations_size(); ++next) {
      const absl::Duration more = CostOf(operations.operations(next));
      if (batch.operations_size() > 0 && cost + more > limit) break;
      cost += more;
      batch.add_operations()->Swap(operations.mutable_operations(next));
    }
    ABSL_ASSIGN_OR_RETURN(v1::BatchResponse reply, Send(batch, cost));
    for (v1::Result& result : *reply.mutable_results())
      results.add_results()->Swap(&result);
  }
  return results;
}

absl::StatusOr<v1::BatchResponse> BatchSizer::Send(
    const v1::BatchRequest& batch, absl::Duration cost) {
  std::unique_lock lock(mutex_);
  latest_cost_ = cost / batch.operations_size();
  // One operation can exceed the limit, and then has fewer calls beside it.
  answered_.wait(lock, [&] {
    return in_flight_ == absl::ZeroDuration() ||
           in_flight_ + cost <= kCallsAtOnce * limit_;
  });
  ABSL_RETURN_IF_ERROR(failure_);
  in_flight_ += cost;
  lock.unlock();

  const absl::Time start = absl::Now();
  absl::StatusOr<v1::BatchResponse> reply = server_.RunBatch(batch);
  const double speed = absl::FDivDuration(cost, absl::Now() - start);

  lock.lock();
  in_flight_ -= cost;
  failure_.Update(reply.status());
  // The limit grows only as far as a reply supports. It has a floor, since
  // smaller Batches do not mend a long round trip.
  limit_ = std::clamp(target_ * speed, target_ / (4 * kCallsAtOnce),
                      std::max(limit_, 2 * cost));
  answered_.notify_all();
  return reply;
}

}  // namespace isokex::cli
