#include "service/transport/key_exchange_service.h"

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "proto/mapping/wire.h"
#include "service/transport/identity.h"

namespace isokex {
namespace {

std::string_view View(const grpc::string_ref& text) {
  return {text.data(), text.size()};
}

Clock::time_point DeadlineOf(const grpc::ServerContext& context) {
  const auto left = context.deadline() - std::chrono::system_clock::now();
  // No deadline reads as the clock's last instant, which would overflow.
  if (left > std::chrono::years(1)) return Clock::time_point::max();
  return Clock::now() + left;
}

}  // namespace

class KeyExchangeService::CallResponder final : public Rpc::Responder,
                                                public Call::Transport {
 public:
  CallResponder(KeyExchangeService& service, const Method& method, Rpc& rpc)
      : service_(service), method_(method), rpc_(rpc) {}
  ~CallResponder() override {
    if (call_) --service_.open_calls_;
  }

  void OnRequest(ByteView request) override {
    OpenCall().Start(request, DeadlineOf(rpc_.context()), &rpc_.stand_in());
  }

  void OnCancelled() override {
    if (call_) call_->Cancel();
  }

  std::optional<Share> RefusableShare() override {
    if (!share_) {
      share_ = Identify(rpc_, service_.services_).share;
    }
    return share_;
  }
  void Refuse(const absl::Status& why) override {
    OpenCall().RefuseUnread(why);
  }

  std::string Peer() const override { return rpc_.context().peer(); }

  std::string_view Header(const char* name) const override {
    const auto& headers = rpc_.context().client_metadata();
    const auto found = headers.find(name);
    return found == headers.end() ? "" : View(found->second);
  }

  void Reply(absl::StatusOr<SecretBytes> reply) override {
    rpc_.Finish(std::move(reply));
  }

 private:
  Call& OpenCall() {
    ++service_.open_calls_;
    Origin origin = Identify(rpc_, service_.services_);
    if (service_.connections_ != nullptr) {
      service_.connections_->Note(Peer(), origin.share);
    }
    return call_.emplace(service_.services_, method_, *this, std::move(origin));
  }

  KeyExchangeService& service_;
  const Method& method_;
  Rpc& rpc_;
  std::optional<Share> share_;  // Only RefusableShare sets and uses it.
  std::optional<Call> call_;
};

std::unique_ptr<Rpc::Responder> KeyExchangeService::Route(Rpc& rpc) {
  for (const Method& method : AllMethods()) {
    if (method.path == rpc.context().method()) {
      return std::make_unique<CallResponder>(*this, method, rpc);
    }
  }
  return nullptr;
}

}  // namespace isokex
