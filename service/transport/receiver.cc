#include "service/transport/receiver.h"

#include <grpc/support/time.h>
#include <pthread.h>

#include <algorithm>
#include <ranges>
#include <utility>

namespace isokex {
namespace {

// The longest that a reply which was handed over goes unnoticed.
constexpr int kReplyDelayMs = 10;
// So that callers who never send a request do not pass for a flood.
constexpr std::chrono::seconds kRecent(2);
constexpr std::chrono::milliseconds kTimeForSmallRequest(5);

}  // namespace

void Receiver::Start() { thread_ = std::thread(&Receiver::Receive, this); }

void Receiver::Serve(const std::vector<Route>& routes) {
  for (const Route& route : routes) Await(route);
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

void Receiver::Sweep() {
  const Clock::time_point now = Clock::now();
  const std::scoped_lock lock(mutex_);
  for (Rpc* rpc : rpcs_) rpc->CancelIfFinishedBefore(now - kReplyTimeout);
  recent_since_ = now - kRecent;
  recent_reads_ = std::ranges::count_if(
      std::views::values(reading_),
      [&](Clock::time_point since) { return since >= recent_since_; });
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
    for (Rpc* rpc : std::views::values(overdue)) EndReadingLocked(*rpc);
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
  ++recent_reads_;
}

bool Receiver::EndReading(Rpc& rpc) {
  const std::scoped_lock lock(mutex_);
  return EndReadingLocked(rpc);
}

bool Receiver::EndReadingLocked(Rpc& rpc) {
  const auto read = reading_.extract(&rpc);
  if (read && read.mapped() >= recent_since_) --recent_reads_;
  return !read.empty();
}

void Receiver::Forget(Rpc& rpc) {
  const std::scoped_lock lock(mutex_);
  rpcs_.erase(&rpc);
  emptied_.notify_one();
}

bool Receiver::TakeReply(Rpc& rpc) {
  const std::scoped_lock lock(mutex_);
  if (takes_replies_) replies_.push_back(&rpc);
  return takes_replies_;
}

void Receiver::Receive() {
  pthread_setname_np(pthread_self(), "isokex-receiver");
  while (true) {
    const gpr_timespec wait =
        SendReplies() ? gpr_time_from_millis(kReplyDelayMs, GPR_TIMESPAN)
                      : gpr_inf_future(GPR_TIMESPAN);
    void* tag = nullptr;
    bool ok = false;
    const auto status = queue_->AsyncNext(&tag, &ok, wait);
    if (status == grpc::CompletionQueue::SHUTDOWN) return;
    if (status == grpc::CompletionQueue::TIMEOUT) continue;
    // Copied, since the event may destroy its Rpc.
    const Event event = *static_cast<Event*>(tag);
    event(ok);
  }
}

bool Receiver::SendReplies() {
  const bool overloaded = overloaded_;
  std::vector<Rpc*> replies;
  {
    const std::scoped_lock lock(mutex_);
    replies.swap(replies_);
    takes_replies_ = overloaded;
  }
  for (Rpc* rpc : replies) rpc->SendHeldReply();
  return overloaded;
}

}  // namespace isokex
