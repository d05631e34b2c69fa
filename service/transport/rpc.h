// An Rpc is one gRPC call on a completion queue, from its headers to its end.
//
// Calls arrive through gRPC's generic service, as streams of raw bytes. So a
// call is seen, and can be refused, while its request is still on the way, and
// a request can be measured before it is parsed.

#ifndef ISOKEX_SERVICE_TRANSPORT_RPC_H_
#define ISOKEX_SERVICE_TRANSPORT_RPC_H_

#include <grpcpp/generic/async_generic_service.h>

#include <atomic>
#include <functional>
#include <memory>
#include <optional>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/suite.h"
#include "service/scheduler/job.h"
#include "service/scheduler/scheduler.h"

namespace isokex {

// Only the thread that takes events from its queue may use it, unless a
// function says otherwise.
class Rpc {
 public:
  // A Responder is what a service does with one call. It lives as long as the
  // Rpc, and must call Finish once, even if the call is cancelled.
  class Responder {
   public:
    virtual ~Responder() = default;
    virtual void OnRequest(ByteView request) = 0;
    // This may follow OnRequest, when the caller has gone or the deadline has
    // passed.
    virtual void OnCancelled() {}
    virtual void OnWritten() {}
    // If this is true, each Write is followed by the next OnRequest, and the
    // call ends by itself once the caller has no more.
    virtual bool takes_many_requests() const { return false; }
    // Returns the caller's share if a shortage of memory may end the call
    // before its request is read.
    virtual std::optional<Share> RefusableShare() { return std::nullopt; }
    // This must finish such a call with `why`, in place of OnRequest.
    virtual void Refuse(const absl::Status& /*why*/) {}
  };

  // A Source says where the calls of one port come from, and who answers them.
  struct Source {
    grpc::AsyncGenericService service;
    // Returns null for a method that the port does not serve.
    std::function<std::unique_ptr<Responder>(Rpc&)> route;
  };

  // The queue's tags point to these.
  struct Event {
    enum Kind { kArrived, kRead, kWritten, kFinished, kClosed };
    Rpc* rpc;
    Kind kind;
  };

  // Finish offers each reply to this function, on any thread. If it returns
  // true, it must call SendReply later.
  using DeferReply = std::function<bool(Rpc&, const absl::Status&)>;

  // Asks gRPC for the source's next call. The arguments must outlive it.
  Rpc(Source& source, grpc::ServerCompletionQueue& queue,
      const DeferReply& defer_reply, Scheduler::StandIn& stand_in);

  void Handle(Event::Kind kind, bool ok);
  // Once it is true, gRPC no longer refers to this object.
  bool is_over() const { return events_left_ == 0; }
  Source& source() const { return source_; }
  // This belongs to the queue's thread.
  Scheduler::StandIn& stand_in() const { return stand_in_; }
  const grpc::GenericServerContext& context() const { return context_; }
  grpc_call* c_call() { return context_.c_call(); }

  // These two may be called on any thread, but not between a Write and its
  // OnWritten. Another thread may destroy the call before Finish returns.
  void Write(SecretBytes message);
  void Finish(absl::StatusOr<SecretBytes> last_message);
  void SendReply();

  // Returns when the request began to be awaited, or the clock's last instant
  // if it is not being awaited.
  Clock::time_point reading_since() const { return reading_since_; }
  // These two are for a call whose request is being awaited.
  std::optional<Share> RefusableShare() { return responder_->RefusableShare(); }
  void RefuseUnread(const absl::Status& why);
  void CancelIfRepliedBefore(Clock::time_point limit);

 private:
  static constexpr Clock::time_point kNever = Clock::time_point::max();

  void OnArrived();
  void AwaitRequest();
  void OnRead(bool ok);

  Source& source_;
  const DeferReply& defer_reply_;
  Scheduler::StandIn& stand_in_;
  grpc::GenericServerContext context_;
  grpc::GenericServerAsyncReaderWriter stream_{&context_};
  grpc::ByteBuffer request_;
  absl::StatusOr<SecretBytes> reply_;
  std::unique_ptr<Responder> responder_;
  Clock::time_point reading_since_ = kNever;
  std::atomic<Clock::time_point> replied_at_ = kNever;
  bool has_request_ = false;
  bool cancelled_ = false;
  int events_left_ = 1;  // It leaves out kWritten, which precedes kFinished.
  Event arrived_{this, Event::kArrived};
  Event read_{this, Event::kRead};
  Event written_{this, Event::kWritten};
  Event finished_{this, Event::kFinished};
  Event closed_{this, Event::kClosed};
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TRANSPORT_RPC_H_
