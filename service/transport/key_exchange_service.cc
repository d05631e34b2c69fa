#include "service/transport/key_exchange_service.h"

#include <grpc/grpc_security_constants.h>

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "service/handler/wire.h"

namespace isokex {
namespace {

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
    OpenCall().Start(request, DeadlineOf(rpc_.context()));
  }

  void OnCancelled() override {
    if (call_) call_->Cancel();
  }

  bool may_be_refused() const override { return true; }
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
    return call_.emplace(service_.services_, method_, *this,
                         IdentifyCaller(rpc_.context(), service_.allowed_));
  }

  KeyExchangeService& service_;
  const Method& method_;
  Rpc& rpc_;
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
