// The socket of --probe_listen must answer however flooded --listen is.
//
// gRPC's event engine reads its connections, and its calls go to a completion
// queue of the main server. docs/architecture.md ("The transport") says why an
// ordinary second server will not do.

#ifndef ISOKEX_SERVICE_TRANSPORT_PROBE_PORT_H_
#define ISOKEX_SERVICE_TRANSPORT_PROBE_PORT_H_

#include <grpc/event_engine/event_engine.h>
#include <grpcpp/passive_listener.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server_builder.h>

#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/synchronization/notification.h"
#include "service/config/listen_address.h"

namespace isokex {

// It poses as the credentials of the probe server's port. gRPC shows the server
// to its credentials before it starts, which is the only moment at which it can
// be given another server's queue.
class ProbePort : public grpc::ServerCredentials {
 public:
  ProbePort(ListenAddress address, grpc::ServerCompletionQueue& queue,
            grpc::ServerBuilder& builder);
  ~ProbePort() override { Close(); }

  // These start and stop accepting connections, while the server is running.
  absl::Status Open();
  void Close();

 private:
  using EventEngine = grpc_event_engine::experimental::EventEngine;

  // gRPC calls this while it builds the server. It returns the port, or 0.
  int AddPortToServer(const std::string& address, grpc_server* server) override;

  const ListenAddress address_;
  grpc::ServerCompletionQueue& queue_;
  // ServerBuilder builds no server without a queue of its own.
  std::unique_ptr<grpc::ServerCompletionQueue> unused_queue_;
  std::unique_ptr<grpc::experimental::PassiveListener> entrance_;
  std::shared_ptr<EventEngine> engine_;
  std::unique_ptr<EventEngine::Listener> listener_;
  absl::Notification closed_;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TRANSPORT_PROBE_PORT_H_
