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

class KeyExchangeService::CallRpc final : public Rpc, public Call::Transport {
 public:
  CallRpc(KeyExchangeService& service, const Method& method)
      : service_(service), method_(method) {}
  ~CallRpc() override {
    if (call_) --service_.open_calls_;
  }

  std::string Peer() const override { return context().peer(); }

  std::string_view Header(const char* name) const override {
    const auto& headers = context().client_metadata();
    const auto found = headers.find(name);
    return found == headers.end() ? "" : View(found->second);
  }

  void Reply(absl::StatusOr<SecretBytes> reply) override {
    FinishSoon(std::move(reply));
  }

  void OnNoRoomForRequest(const absl::Status& refusal) override {
    OpenCall().RefuseUnread(refusal);
  }

 private:
  void OnHeaders() override {
    if (const absl::Status flood =
            CheckFlood(service_.services_, method_, service_.UnreadCalls());
        !flood.ok()) {
      OnNoRoomForRequest(flood);
    } else {
      ReadWhileThereIsRoom();
    }
  }

  void OnRequest(ByteView request) override {
    OpenCall().Start(request, DeadlineOf(context()));
  }

  void OnCancelled() override {
    if (call_) call_->Cancel();
  }

  Call& OpenCall() {
    ++service_.open_calls_;
    return call_.emplace(service_.services_, method_, *this,
                         IdentifyCaller(context(), service_.allowed_));
  }

  KeyExchangeService& service_;
  const Method& method_;
  std::optional<Call> call_;
};

KeyExchangeService::KeyExchangeService(const CallServices& services,
                                       const AllowedClients& allowed,
                                       const std::deque<Receiver>& receivers)
    : services_(services), allowed_(allowed), receivers_(receivers) {
  for (const Method& method : AllMethods()) {
    Add(method.path.c_str(),
        [this, &method] { return std::make_unique<CallRpc>(*this, method); });
  }
}

size_t KeyExchangeService::UnreadCalls() const {
  size_t calls = 0;
  for (const Receiver& receiver : receivers_) calls += receiver.RecentReads();
  return calls;
}

}  // namespace isokex
