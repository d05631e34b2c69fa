#include "service/transport/probe_port.h"

#include <grpc/credentials.h>
#include <grpc/grpc.h>
#include <grpcpp/resource_quota.h>

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

namespace isokex {
namespace {

namespace events = grpc_event_engine::experimental;

// The listener gets a quota of its own, and does not share its port.
struct SocketSettings : events::EndpointConfig {
  std::optional<int> GetInt(std::string_view key) const override {
    if (key == GRPC_ARG_ALLOW_REUSEPORT) return 0;
    return std::nullopt;
  }
  std::optional<std::string_view> GetString(
      std::string_view /*key*/) const override {
    return std::nullopt;
  }
  void* GetVoidPointer(std::string_view key) const override {
    return key == GRPC_ARG_RESOURCE_QUOTA ? quota.c_resource_quota() : nullptr;
  }

  grpc::ResourceQuota quota;
};

// A listener requires this factory, but each connection makes its own allocator
// from the quota.
struct NoAllocators : events::MemoryAllocatorFactory {
  events::MemoryAllocator CreateMemoryAllocator(
      std::string_view /*name*/) override {
    return {};
  }
};

}  // namespace

ProbePort::ProbePort(ListenAddress address, grpc::ServerCompletionQueue& queue,
                     grpc::ServerBuilder& builder)
    : ServerCredentials(grpc_insecure_server_credentials_create()),
      address_(std::move(address)),
      queue_(queue),
      unused_queue_(builder.AddCompletionQueue()),
      engine_(events::GetDefaultEventEngine()) {
  builder.experimental().AddPassiveListener(grpc::InsecureServerCredentials(),
                                            entrance_);
}

absl::Status ProbePort::Open() { return listener_->Start(); }

void ProbePort::Close() {
  if (std::exchange(listener_, nullptr) != nullptr)
    closed_.WaitForNotification();
}

int ProbePort::AddPortToServer(const std::string& /*address*/,
                               grpc_server* server) {
  grpc_server_register_completion_queue(server, queue_.cq(), nullptr);
  auto listener = engine_->CreateListener(
      [this](std::unique_ptr<EventEngine::Endpoint> connection,
             events::MemoryAllocator /*unused*/) {
        entrance_->AcceptConnectedEndpoint(std::move(connection)).IgnoreError();
      },
      [this](const absl::Status& /*status*/) { closed_.Notify(); },
      SocketSettings(), std::make_unique<NoAllocators>());
  if (!listener.ok()) return 0;
  listener_ = *std::move(listener);
  const absl::StatusOr<int> port = listener_->Bind(
      {address_.socket_address(), address_.socket_address_size()});
  // A unix socket has no port, and 0 would mean failure.
  return port.ok() ? std::max(*port, 1) : 0;
}

}  // namespace isokex
