#include "service/transport/rpc.h"

#include <string>
#include <utility>

#include "service/handler/wire.h"
#include "service/transport/receiver.h"

namespace isokex {
namespace {

// Moves the bytes out of gRPC's buffers, which a queued call need not hold.
SecretBytes Take(grpc::ByteBuffer& buffer) {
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

// gRPC frees, and so wipes, the bytes once they are sent.
grpc::ByteBuffer Give(SecretBytes bytes) {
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

class UnknownRpc final : public Rpc {
  void OnHeaders() override {
    Finish(absl::UnimplementedError("this port serves no such method"));
  }
};

}  // namespace

void RawService::Add(const char* path,
                     std::function<std::unique_ptr<Rpc>()> create) {
  const int index = static_cast<int>(routes_.size());
  AddMethod(new grpc::internal::RpcServiceMethod(
      path, grpc::internal::RpcMethod::BIDI_STREAMING, nullptr));
  MarkMethodRaw(index);
  routes_.push_back(
      {std::move(create),
       [this, index](auto* context, auto* stream, auto* queue, Event* event) {
         RequestAsyncBidiStreaming(index, context, stream, queue, queue, event);
       }});
}

Route UnknownMethods(grpc::AsyncGenericService& service) {
  return {std::make_unique<UnknownRpc>,
          [&service](auto* context, auto* stream, auto* queue, Event* event) {
            service.RequestCall(context, stream, queue, queue, event);
          }};
}

void Rpc::Await(Receiver& receiver, const Route& route) {
  receiver_ = &receiver;
  route_ = &route;
  context_.AsyncNotifyWhenDone(&on_closed_);
  route.request(&context_, &stream_, receiver.queue(), &on_arrived_);
}

void Rpc::CancelIfFinishedBefore(Clock::time_point limit) {
  if (finished_.load() < limit) context_.TryCancel();
}

void Rpc::Read() {
  ++events_left_;
  stream_.Read(&request_, &on_read_);
}

void Rpc::ReadWhileThereIsRoom() {
  Read();
  refusable_ = true;
  receiver_->BeginReading(*this);
}

void Rpc::Write(SecretBytes message, Event& on_written) {
  stream_.Write(Give(std::move(message)), &on_written);
}

void Rpc::Finish(absl::StatusOr<SecretBytes> last_message) {
  finished_ = Clock::now();
  if (last_message.ok()) {
    stream_.WriteAndFinish(Give(*std::move(last_message)), {}, grpc::Status::OK,
                           &on_sent_);
    return;
  }
  const absl::Status& status = last_message.status();
  // In the trailers, since a client retries only if no headers were sent.
  if (const Reason reason = ReasonOf(status); reason != Reason::kUnspecified) {
    context_.AddTrailingMetadata(std::string(kReasonTrailer),
                                 std::string(ReasonName(reason)));
  }
  stream_.Finish({static_cast<grpc::StatusCode>(status.code()),
                  std::string(status.message())},
                 &on_sent_);
}

void Rpc::FinishSoon(absl::StatusOr<SecretBytes> last_message) {
  held_reply_ = std::move(last_message);
  if (!receiver_->TakeReply(*this)) SendHeldReply();
}

void Rpc::SendHeldReply() { Finish(std::move(held_reply_)); }

// Not ok once the server has shut down, and then no other event follows.
void Rpc::OnArrived(bool ok) {
  if (!ok) {
    Destroy();
    return;
  }
  receiver_->Await(*route_);
  OnHeaders();
}

void Rpc::OnRead(bool ok) {
  if (refusable_ && !receiver_->EndReading(*this)) {
    request_.Clear();
  } else if (ok) {
    has_request_ = true;
    OnRequest(Take(request_));
    if (cancelled_) OnCancelled();
  } else {
    // If gRPC has ended the call, as for too long a message, its status wins.
    Finish(absl::InternalError("the call has no request"));
  }
  CountEvent();
}

void Rpc::OnClosed() {
  cancelled_ = context_.IsCancelled();
  if (cancelled_ && has_request_) OnCancelled();
  CountEvent();
}

void Rpc::CountEvent() {
  if (--events_left_ == 0) Destroy();
}

void Rpc::Destroy() {
  receiver_->Forget(*this);
  delete this;
}

}  // namespace isokex
