#include "service/transport/receiver.h"

#include <grpc/support/time.h>
#include <pthread.h>

#include <chrono>
#include <optional>
#include <ranges>
#include <utility>

#include "service/scheduler/pushback.h"
#include "service/scheduler/unread_requests.h"

namespace isokex {
namespace {

// How long a client may take to read a reply, which holds memory until then.
constexpr std::chrono::seconds kReplyTimeout(10);
// The longest that the thread waits for an event. It bounds the delay of a
// deferred reply, and of the reaction to a shortage of memory.
constexpr int kWaitMs = 20;
constexpr std::chrono::milliseconds kReviewInterval(250);
// This many refusals between two reviews are a flood.
constexpr int kFloodRefusals = 50;

}  // namespace

Receiver::Receiver(grpc::ServerCompletionQueue& queue,
                   const std::vector<Rpc::Source*>& sources,
                   const MemoryGuard& memory)
    : queue_(queue), memory_(memory) {
  for (Rpc::Source* source : sources) AwaitCall(*source);
  thread_ = std::thread(&Receiver::Run, this);
}

Receiver::~Receiver() {
  stopping_ = true;
  thread_.join();
}

void Receiver::CatchUp(absl::Time deadline) {
  catching_up_ = true;
  caught_up_.WaitForNotificationWithDeadline(deadline);
}

void Receiver::Run() {
  pthread_setname_np(pthread_self(), "isokex-receiver");
  Clock::time_point next_memory_check;
  Clock::time_point next_review;
  while (!stopping_ || !rpcs_.empty()) {
    void* tag = nullptr;
    bool ok = false;
    const bool catching_up = catching_up_;
    const int wait_ms = catching_up ? 0 : kWaitMs;
    if (queue_.AsyncNext(&tag, &ok,
                         gpr_time_from_millis(wait_ms, GPR_TIMESPAN)) ==
        grpc::CompletionQueue::GOT_EVENT) {
      Dispatch(*static_cast<Rpc::Event*>(tag), ok);
    } else if (catching_up) {
      catching_up_ = false;
      caught_up_.Notify();
    }
    SendDeferredReplies();
    const Clock::time_point now = Clock::now();
    if (memory_.is_short() && now >= next_memory_check) {
      RefuseSlowRequests(now);
      next_memory_check = Clock::now() + kSmallRequestTime;
    }
    if (now >= next_review) {
      CancelUnreadReplies(now);
      DetectFlood();
      next_review = now + kReviewInterval;
    }
  }
}

void Receiver::AwaitCall(Rpc::Source& source) {
  auto rpc = std::make_unique<Rpc>(source, queue_, defer_reply_);
  rpcs_.emplace(rpc.get(), std::move(rpc));
}

void Receiver::Dispatch(Rpc::Event event, bool ok) {
  if (event.kind == Rpc::Event::kArrived && ok) AwaitCall(event.rpc->source());
  event.rpc->Handle(event.kind, ok);
  if (event.rpc->is_over()) rpcs_.erase(event.rpc);
}

void Receiver::RefuseSlowRequests(Clock::time_point now) {
  std::vector<Rpc*> refusable;
  std::vector<UnreadRequest> requests;
  for (Rpc* rpc : std::views::keys(rpcs_)) {
    if (rpc->reading_since() > now) continue;
    if (const std::optional<Share> share = rpc->RefusableShare()) {
      refusable.push_back(rpc);
      requests.push_back({share->id, now - rpc->reading_since()});
    }
  }
  const absl::Status refusal =
      Overloaded("requests on their way in fill the server's memory");
  for (const size_t i : ChooseUnreadToRefuse(requests)) {
    refusable[i]->RefuseUnread(refusal);
  }
}

void Receiver::CancelUnreadReplies(Clock::time_point now) {
  for (Rpc* rpc : std::views::keys(rpcs_)) {
    rpc->CancelIfRepliedBefore(now - kReplyTimeout);
  }
}

void Receiver::DetectFlood() {
  const std::scoped_lock lock(mutex_);
  flooded_ = std::exchange(recent_refusals_, 0) >= kFloodRefusals;
}

// A worker sends its own replies, which is quickest, except during a flood.
bool Receiver::DeferReply(Rpc& rpc, const absl::Status& status) {
  const std::scoped_lock lock(mutex_);
  if (absl::IsResourceExhausted(status)) ++recent_refusals_;
  if (flooded_) deferred_.push_back(&rpc);
  return flooded_;
}

void Receiver::SendDeferredReplies() {
  std::vector<Rpc*> rpcs;
  {
    const std::scoped_lock lock(mutex_);
    rpcs.swap(deferred_);
  }
  for (Rpc* rpc : rpcs) rpc->SendReply();
}

}  // namespace isokex
