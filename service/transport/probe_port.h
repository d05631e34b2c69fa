// The port of --probe_listen, which answers however busy the other one is.
//
// gRPC would poll its sockets in turn with those of a flood, so they belong to
// gRPC's event engine instead. Its calls go to a queue of the main server: a
// thread that waited on a queue of its own would read that server's sockets.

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

// To be given to `builder` as the credentials of its port, since that is the
// only hook from which a server can be given another's queue.
class ProbePort : public grpc::ServerCredentials {
 public:
  ProbePort(ListenAddress address, grpc::ServerCompletionQueue& queue,
            grpc::ServerBuilder& builder);
  ~ProbePort() override { Close(); }

  // Once the server has started, and before it shuts down.
  absl::Status Open();
  void Close();

 private:
  using EventEngine = grpc_event_engine::experimental::EventEngine;

  // Returns the port, or 0.
  int AddPortToServer(const std::string& address, grpc_server* server) override;

  const ListenAddress address_;
  grpc::ServerCompletionQueue& queue_;
  // ServerBuilder insists on one.
  std::unique_ptr<grpc::ServerCompletionQueue> unused_queue_;
  std::unique_ptr<grpc::experimental::PassiveListener> entrance_;
  std::shared_ptr<EventEngine> engine_;
  std::unique_ptr<EventEngine::Listener> listener_;
  absl::Notification closed_;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TRANSPORT_PROBE_PORT_H_
