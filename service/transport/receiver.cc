#include "service/transport/receiver.h"

#include <grpc/support/time.h>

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

Receiver::~Receiver() {
  stopping_ = true;
  thread_.Join();
}

absl::Status Receiver::Start(const std::vector<Rpc::Source*>& sources) {
  return thread_.Start("isokex-receiver", [this, sources] {
    for (Rpc::Source* source : sources) AwaitCall(*source);
    Run();
  });
}

void Receiver::CatchUp(absl::Time deadline) {
  catching_up_ = true;
  caught_up_.WaitForNotificationWithDeadline(deadline);
}

void Receiver::Run() {
  Clock::time_point next_memory_check;
  Clock::time_point next_review;
  while (!stopping_ || !rpcs_.empty()) {
    TakeNextEvent();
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

void Receiver::TakeNextEvent() {
  if (!stand_in_.has_job()) {
    const bool catching_up = catching_up_;
    const int wait_ms = catching_up ? 0 : kWaitMs;
    if (!DispatchNext(gpr_time_from_millis(wait_ms, GPR_TIMESPAN)) &&
        catching_up) {
      catching_up_ = false;
      caught_up_.Notify();
    }
  } else if (IsUnderPressure()) {
    stand_in_.HandOver();
  } else {
    // gRPC would round a wait of zero up to a millisecond. It may spend the
    // first look on a wake-up that an earlier event left, so only the second is
    // sure to reach the sockets.
    const gpr_timespec past = gpr_inf_past(GPR_CLOCK_MONOTONIC);
    for (int look = 0; look < 2; ++look) {
      if (DispatchNext(past)) return;
    }
    stand_in_.Compute();
  }
}

void Receiver::AwaitCall(Rpc::Source& source) {
  auto rpc = std::make_unique<Rpc>(source, queue_, defer_reply_, stand_in_);
  rpcs_.emplace(rpc.get(), std::move(rpc));
}

bool Receiver::DispatchNext(gpr_timespec deadline) {
  void* tag = nullptr;
  bool ok = false;
  if (queue_.AsyncNext(&tag, &ok, deadline) != grpc::CompletionQueue::GOT_EVENT)
    return false;
  // The event may be a probe, a call to refuse, or one to share lanes with.
  stand_in_.HandOver();
  const Rpc::Event event = *static_cast<Rpc::Event*>(tag);
  if (event.kind == Rpc::Event::kArrived && ok) AwaitCall(event.rpc->source());
  event.rpc->Handle(event.kind, ok);
  if (event.rpc->is_over()) rpcs_.erase(event.rpc);
  return true;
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

bool Receiver::IsUnderPressure() {
  const std::scoped_lock lock(mutex_);
  return flooded_ || memory_.is_short();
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
