// KeyExchangeService on gRPC's completion queues: it turns each RPC into a
// Call.
//
// Not the callback API, whose thread pool grows under load and runs the newest
// work first, so that finished calls pile up in memory.

#ifndef ISOKEX_SERVICE_TRANSPORT_RPC_SERVICE_H_
#define ISOKEX_SERVICE_TRANSPORT_RPC_SERVICE_H_

#include <memory>
#include <vector>

#include "absl/time/time.h"
#include "service/call/call.h"
#include "service/config/allowed_clients.h"

namespace grpc {
class ServerBuilder;
}  // namespace grpc

namespace isokex {

// How long a client may take to read a reply, which holds memory until then.
inline constexpr absl::Duration kReplyTimeout = absl::Seconds(10);

class RpcService {
 public:
  // Registers itself with the builder, and must outlive the server built.
  RpcService(grpc::ServerBuilder& builder, const CallServices& services,
             const AllowedClients& allowed, int threads);
  ~RpcService();

  // Once the server has started.
  void Start();
  // Once the server has shut down. Waits for the last calls.
  void Stop();

  // Whether a call has arrived whose reply has not yet left.
  bool HasOpenCalls() const;
  // Ends the calls whose replies have waited for kReplyTimeout.
  void CancelUnreadReplies();

 private:
  class Methods;
  class Receiver;
  class Rpc;

  std::unique_ptr<Methods> methods_;
  std::vector<std::unique_ptr<Receiver>> receivers_;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TRANSPORT_RPC_SERVICE_H_
