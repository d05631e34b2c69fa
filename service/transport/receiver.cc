#include "service/transport/receiver.h"

#include <grpc/support/time.h>
#include <pthread.h>

#include <algorithm>
#include <ranges>
#include <utility>

namespace isokex {
namespace {

constexpr std::chrono::milliseconds kPauseBetweenLooks(50);
constexpr std::chrono::milliseconds kTimeForSmallRequest(5);

}  // namespace

void Receiver::Start(const std::vector<Route>& routes, Pace pace) {
  for (const Route& route : routes) Await(route);
  thread_ = std::thread(&Receiver::Receive, this, pace);
}

void Receiver::Stop() {
  {
    // Nothing may be started on a queue that has shut down.
    std::unique_lock lock(mutex_);
    emptied_.wait(lock, [&] { return rpcs_.empty(); });
  }
  queue_->Shutdown();
  thread_.join();
}

void Receiver::CancelUnreadReplies() {
  const auto limit = Clock::now() - kReplyTimeout;
  const std::scoped_lock lock(mutex_);
  for (Rpc* rpc : rpcs_) rpc->CancelIfFinishedBefore(limit);
}

void Receiver::RefuseUnreadRequests() {
  std::vector<std::pair<Clock::time_point, Rpc*>> overdue;
  {
    const std::scoped_lock lock(mutex_);
    const Clock::time_point limit = Clock::now() - kTimeForSmallRequest;
    for (const auto& [rpc, arrival] : reading_) {
      if (arrival < limit) overdue.emplace_back(arrival, rpc);
    }
    if (overdue.size() <= kRequestsReadWhenShort) return;
    std::ranges::sort(overdue, std::greater());
    overdue.resize(overdue.size() - kRequestsReadWhenShort);
    for (Rpc* rpc : std::views::values(overdue)) reading_.erase(rpc);
  }
  const absl::Status refusal =
      Refusal(Reason::kOverloaded,
              "requests on their way in fill the server's memory; retry after "
              "a pause or on another replica");
  // Each lives until it has been answered.
  for (Rpc* rpc : std::views::values(overdue)) rpc->OnNoRoomForRequest(refusal);
}

void Receiver::Await(const Route& route) {
  Rpc* const rpc = route.create().release();
  {
    const std::scoped_lock lock(mutex_);
    rpcs_.insert(rpc);
  }
  rpc->Await(*this, route);
}

void Receiver::BeginReading(Rpc& rpc) {
  const std::scoped_lock lock(mutex_);
  reading_[&rpc] = Clock::now();
}

bool Receiver::EndReading(Rpc& rpc) {
  const std::scoped_lock lock(mutex_);
  return reading_.erase(&rpc) > 0;
}

void Receiver::Forget(Rpc& rpc) {
  const std::scoped_lock lock(mutex_);
  rpcs_.erase(&rpc);
  emptied_.notify_one();
}

void Receiver::Receive(Pace pace) {
  pthread_setname_np(pthread_self(), "isokex-receiver");
  const gpr_timespec deadline = pace == Pace::kWaits
                                    ? gpr_inf_future(GPR_CLOCK_MONOTONIC)
                                    : gpr_inf_past(GPR_CLOCK_MONOTONIC);
  while (true) {
    void* tag = nullptr;
    bool ok = false;
    switch (queue_->AsyncNext(&tag, &ok, deadline)) {
      case grpc::CompletionQueue::GOT_EVENT:
        // Copied, since the event may destroy its Rpc.
        Event (*static_cast<Event*>(tag))(ok);
        break;
      case grpc::CompletionQueue::TIMEOUT:
        std::this_thread::sleep_for(kPauseBetweenLooks);
        break;
      case grpc::CompletionQueue::SHUTDOWN:
        return;
    }
  }
}

}  // namespace isokex
