// This starts and shuts down the gRPC servers behind --listen and
// --probe_listen, and holds their credentials. This header hides gRPC from the
// rest of the server.

#ifndef ISOKEX_SERVICE_TRANSPORT_GRPC_SERVER_H_
#define ISOKEX_SERVICE_TRANSPORT_GRPC_SERVER_H_

#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "base/net/tls_files.h"
#include "service/call/call.h"
#include "service/config/options.h"

namespace isokex {

// Makes gRPC read sockets on our threads and not in its own pool, for the
// reason in docs/architecture.md ("The transport"). It sets a variable, so it
// must be called before the process starts a thread.
void KeepSocketsOffGrpcThreadPool();

// Only one thread may use it. Both arguments must outlive it.
class GrpcServer {
 public:
  GrpcServer(const Options& options, const CallServices& services);
  ~GrpcServer();

  // Takes files that have passed CheckTlsFiles. With TLS, it must be called
  // before Start. Later calls apply to new connections.
  absl::Status SetTlsFiles(const TlsFiles& files);

  absl::Status Start();
  // These name the ports that were bound. The second is empty without
  // --probe_listen.
  const std::string& address() const;
  const std::string& probe_address() const;

  // Turns health to NOT_SERVING on both ports. Calls are still served.
  void ReportNotServing();
  // Takes no new calls, and waits up to `grace` for those that it has.
  void Shutdown(absl::Duration grace);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TRANSPORT_GRPC_SERVER_H_
