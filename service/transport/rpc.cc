#include "service/transport/rpc.h"

#include <string>
#include <utility>
#include <vector>

#include "proto/mapping/wire.h"
#include "service/scheduler/pushback.h"

namespace isokex {
namespace {

// Moves the bytes out of gRPC's buffers, which a queued call need not hold.
SecretBytes TakeBytes(grpc::ByteBuffer& buffer) {
  SecretBytes bytes;
  std::vector<grpc::Slice> slices;
  if (!buffer.Dump(&slices).ok()) return bytes;
  bytes.reserve(buffer.Length());
  for (const grpc::Slice& slice : slices) {
    bytes.insert(bytes.end(), slice.begin(), slice.end());
  }
  buffer.Clear();
  return bytes;
}

// The buffer owns the bytes, so they are wiped once gRPC has sent them.
grpc::ByteBuffer ToBuffer(SecretBytes bytes) {
  if (bytes.empty()) {
    const grpc::Slice empty;
    return {&empty, 1};
  }
  auto* const owner = new SecretBytes(std::move(bytes));
  const grpc::Slice slice(
      owner->data(), owner->size(),
      [](void* held) { delete static_cast<SecretBytes*>(held); }, owner);
  return {&slice, 1};
}

}  // namespace

Rpc::Rpc(Source& source, grpc::ServerCompletionQueue& queue,
         const DeferReply& defer_reply, Scheduler::StandIn& stand_in)
    : source_(source), defer_reply_(defer_reply), stand_in_(stand_in) {
  context_.AsyncNotifyWhenDone(&closed_);
  source.service.RequestCall(&context_, &stream_, &queue, &queue, &arrived_);
}

void Rpc::Handle(Event::Kind kind, bool ok) {
  switch (kind) {
    case Event::kArrived:
      // It fails once the server has shut down, and no other event follows.
      if (ok) OnArrived();
      break;
    case Event::kRead:
      OnRead(ok);
      break;
    case Event::kWritten:
      replied_at_ = kNever;
      if (responder_->takes_many_requests()) AwaitRequest();
      responder_->OnWritten();
      return;
    case Event::kFinished:
      break;
    case Event::kClosed:
      cancelled_ = context_.IsCancelled();
      if (cancelled_ && has_request_) responder_->OnCancelled();
      break;
  }
  --events_left_;
}

void Rpc::OnArrived() {
  events_left_ += 2;  // kFinished and kClosed, in either order.
  responder_ = source_.route(*this);
  if (responder_ == nullptr) {
    Finish(absl::UnimplementedError("this port serves no such method"));
    return;
  }
  AwaitRequest();
}

void Rpc::AwaitRequest() {
  ++events_left_;
  reading_since_ = Clock::now();
  stream_.Read(&request_, &read_);
}

void Rpc::OnRead(bool ok) {
  const bool refused = std::exchange(reading_since_, kNever) == kNever;
  if (refused) {
    request_.Clear();
  } else if (ok) {
    has_request_ = true;
    responder_->OnRequest(TakeBytes(request_));
    if (cancelled_) responder_->OnCancelled();
  } else if (responder_->takes_many_requests()) {
    stream_.Finish(grpc::Status::OK, &finished_);
  } else {
    // If gRPC has ended the call, as for too long a message, its status wins.
    Finish(absl::InternalError("the call has no request"));
  }
}

void Rpc::Write(SecretBytes message) {
  replied_at_ = Clock::now();
  stream_.Write(ToBuffer(std::move(message)), &written_);
}

void Rpc::Finish(absl::StatusOr<SecretBytes> last_message) {
  reply_ = std::move(last_message);
  if (!defer_reply_(*this, reply_.status())) SendReply();
}

void Rpc::SendReply() {
  replied_at_ = Clock::now();
  if (reply_.ok()) {
    stream_.WriteAndFinish(ToBuffer(*std::move(reply_)), {}, grpc::Status::OK,
                           &finished_);
    return;
  }
  const absl::Status& status = reply_.status();
  // The reason goes in the trailers, since a client retries only if no headers
  // were sent.
  if (const Reason reason = ReasonOf(status); reason != Reason::kUnspecified) {
    context_.AddTrailingMetadata(std::string(kReasonTrailer),
                                 std::string(ReasonName(reason)));
    if (reason == Reason::kOverloaded) {
      context_.AddTrailingMetadata(std::string(kPushbackTrailer),
                                   std::to_string(PushbackFor(status).count()));
    }
  }
  stream_.Finish({static_cast<grpc::StatusCode>(status.code()),
                  std::string(status.message())},
                 &finished_);
}

void Rpc::RefuseUnread(const absl::Status& why) {
  reading_since_ = kNever;
  responder_->Refuse(why);
}

void Rpc::CancelIfRepliedBefore(Clock::time_point limit) {
  if (replied_at_.load() < limit) context_.TryCancel();
}

}  // namespace isokex
