#include "service/transport/rpc_service.h"

#include <grpc/grpc_security_constants.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/server_builder.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/async_unary_call.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "service/handler/wire.h"

namespace isokex {
namespace {

// What a completion queue's tags point to.
using Event = std::function<void(bool ok)>;
using Responder = grpc::ServerAsyncResponseWriter<grpc::ByteBuffer>;

std::string_view View(const grpc::string_ref& text) {
  return {text.data(), text.size()};
}

std::optional<std::string_view> IdentifyCaller(
    const grpc::ServerContext& context, const AllowedClients& allowed) {
  if (allowed.empty()) return "";
  const std::shared_ptr<const grpc::AuthContext> peer = context.auth_context();
  if (peer == nullptr) return std::nullopt;
  const auto values = [&](const char* property) {
    std::vector<std::string_view> names;
    for (const grpc::string_ref& name : peer->FindPropertyValues(property)) {
      names.push_back(View(name));
    }
    return names;
  };
  return allowed.Match(values(GRPC_PEER_DNS_PROPERTY_NAME),
                       values(GRPC_PEER_URI_PROPERTY_NAME));
}

Clock::time_point DeadlineOf(const grpc::ServerContext& context) {
  const auto left = context.deadline() - std::chrono::system_clock::now();
  // No deadline reads as the clock's last instant, which would overflow.
  if (left > std::chrono::years(1)) return Clock::time_point::max();
  return Clock::now() + left;
}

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

}  // namespace

// Registers each RPC as protoc's WithRawMethod classes would. Taking raw bytes
// lets a Call measure a message before it is parsed.
class RpcService::Methods : public grpc::Service {
 public:
  Methods() {
    int index = 0;
    for (const Method& method : AllMethods()) {
      AddMethod(new grpc::internal::RpcServiceMethod(
          method.path.c_str(), grpc::internal::RpcMethod::NORMAL_RPC, nullptr));
      MarkMethodRaw(index++);
    }
  }

  using grpc::Service::RequestAsyncUnary;
};

// A completion queue, its thread, and the calls that it has received.
class RpcService::Receiver {
 public:
  Receiver(Methods& methods, const CallServices& services,
           const AllowedClients& allowed,
           std::unique_ptr<grpc::ServerCompletionQueue> queue)
      : methods_(methods),
        services_(services),
        allowed_(allowed),
        queue_(std::move(queue)) {}

  void Start();
  void Stop();
  bool HasOpenCalls() const;
  void CancelRepliedBefore(Clock::time_point limit);

 private:
  friend class Rpc;

  // Asks gRPC for the next call of a method.
  void Await(int method);

  Methods& methods_;
  const CallServices& services_;
  const AllowedClients& allowed_;
  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::thread thread_;

  mutable std::mutex mutex_;  // Guards what follows.
  std::condition_variable emptied_;
  absl::flat_hash_set<Rpc*> open_;
  int awaited_ = 0;
};

// One RPC, which owns itself. All its events run on its Receiver's thread.
class RpcService::Rpc final : public Call::Transport {
 public:
  Rpc(Receiver& receiver, int method) : receiver_(receiver), method_(method) {
    context_.AsyncNotifyWhenDone(&on_closed_);
    grpc::ServerCompletionQueue* const queue = receiver.queue_.get();
    receiver.methods_.RequestAsyncUnary(
        method, &context_, &request_, &responder_, queue, queue, &on_arrived_);
  }

  void CancelIfRepliedBefore(Clock::time_point limit) {
    if (replied_.load() < limit) context_.TryCancel();
  }

  std::string Peer() const override { return context_.peer(); }

  std::string_view Header(const char* name) const override {
    const auto found = context_.client_metadata().find(name);
    return found == context_.client_metadata().end() ? "" : View(found->second);
  }

  void Reply(absl::StatusOr<SecretBytes> reply) override {
    replied_ = Clock::now();
    if (reply.ok()) {
      responder_.Finish(Give(*std::move(reply)), grpc::Status::OK, &on_sent_);
      return;
    }
    const absl::Status& status = reply.status();
    // In the trailers, since a client retries only if no headers were sent.
    if (const Reason reason = ReasonOf(status);
        reason != Reason::kUnspecified) {
      context_.AddTrailingMetadata(std::string(kReasonTrailer),
                                   std::string(ReasonName(reason)));
    }
    responder_.FinishWithError({static_cast<grpc::StatusCode>(status.code()),
                                std::string(status.message())},
                               &on_sent_);
  }

 private:
  // Not ok once the server has shut down, and then no other event follows.
  void OnArrived(bool ok) {
    if (ok) receiver_.Await(method_);
    {
      const std::scoped_lock lock(receiver_.mutex_);
      --receiver_.awaited_;
      if (ok) receiver_.open_.insert(this);
    }
    if (!ok) {
      Destroy();
      return;
    }
    call_.emplace(receiver_.services_, AllMethods()[method_], *this);
    call_->Start(Take(request_), IdentifyCaller(context_, receiver_.allowed_),
                 DeadlineOf(context_));
  }

  void OnClosed() {
    if (context_.IsCancelled()) call_->Cancel();
    OnLastTwoEvents();
  }

  // "Sent" and "closed" come in either order.
  void OnLastTwoEvents() {
    if (std::exchange(seen_one_of_last_two_, true)) Destroy();
  }

  void Destroy() {
    {
      const std::scoped_lock lock(receiver_.mutex_);
      receiver_.open_.erase(this);
      receiver_.emptied_.notify_one();
    }
    delete this;
  }

  Receiver& receiver_;
  const int method_;
  grpc::ServerContext context_;
  grpc::ByteBuffer request_;
  Responder responder_{&context_};
  std::optional<Call> call_;
  std::atomic<Clock::time_point> replied_ = Clock::time_point::max();
  bool seen_one_of_last_two_ = false;
  Event on_arrived_ = [this](bool ok) { OnArrived(ok); };
  Event on_sent_ = [this](bool /*ok*/) { OnLastTwoEvents(); };
  Event on_closed_ = [this](bool /*ok*/) { OnClosed(); };
};

void RpcService::Receiver::Await(int method) {
  {
    const std::scoped_lock lock(mutex_);
    ++awaited_;
  }
  new Rpc(*this, method);
}

void RpcService::Receiver::Start() {
  for (int method = 0; std::cmp_less(method, AllMethods().size()); ++method)
    Await(method);
  thread_ = std::thread([this] {
    pthread_setname_np(pthread_self(), "isokex-receiver");
    void* tag = nullptr;
    bool ok = false;
    while (queue_->Next(&tag, &ok)) {
      // Copied, since the event may destroy its Rpc.
      const Event event = *static_cast<Event*>(tag);
      event(ok);
    }
  });
}

void RpcService::Receiver::Stop() {
  {
    // Nothing may be started on a queue that has shut down.
    std::unique_lock lock(mutex_);
    emptied_.wait(lock, [&] { return open_.empty() && awaited_ == 0; });
  }
  queue_->Shutdown();
  thread_.join();
}

bool RpcService::Receiver::HasOpenCalls() const {
  const std::scoped_lock lock(mutex_);
  return !open_.empty();
}

void RpcService::Receiver::CancelRepliedBefore(Clock::time_point limit) {
  const std::scoped_lock lock(mutex_);
  for (Rpc* rpc : open_) rpc->CancelIfRepliedBefore(limit);
}

RpcService::RpcService(grpc::ServerBuilder& builder,
                       const CallServices& services,
                       const AllowedClients& allowed, int threads)
    : methods_(std::make_unique<Methods>()) {
  builder.RegisterService(methods_.get());
  for (int i = 0; i < threads; ++i) {
    receivers_.push_back(std::make_unique<Receiver>(
        *methods_, services, allowed, builder.AddCompletionQueue()));
  }
}

RpcService::~RpcService() = default;

void RpcService::Start() {
  for (const auto& receiver : receivers_) receiver->Start();
}

void RpcService::Stop() {
  for (const auto& receiver : receivers_) receiver->Stop();
}

bool RpcService::HasOpenCalls() const {
  return std::ranges::any_of(receivers_, &Receiver::HasOpenCalls);
}

void RpcService::CancelUnreadReplies() {
  const Clock::time_point limit =
      Clock::now() - absl::ToChronoSeconds(kReplyTimeout);
  for (const auto& receiver : receivers_) receiver->CancelRepliedBefore(limit);
}

}  // namespace isokex
