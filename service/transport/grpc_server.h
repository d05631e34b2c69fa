// The gRPC listeners, with their limits, credentials and health.

#ifndef ISOKEX_SERVICE_TRANSPORT_GRPC_SERVER_H_
#define ISOKEX_SERVICE_TRANSPORT_GRPC_SERVER_H_

#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "service/call/call.h"
#include "service/config/options.h"
#include "service/reload/tls_files.h"

namespace isokex {

// For one thread. Both arguments must outlive it.
class GrpcServer {
 public:
  GrpcServer(const Options& options, const CallServices& services);
  ~GrpcServer();

  // Files that passed CheckTlsFiles. With TLS, this must come before Start.
  // Later it applies to new connections.
  absl::Status SetTlsFiles(const TlsFiles& files);

  absl::Status Start();
  // With the ports that were bound. Empty for a probe that is off.
  const std::string& address() const;
  const std::string& probe_address() const;

  // Ends the calls whose replies have gone unread for too long. To be called a
  // few times a second.
  void Sweep();
  // Trades a little latency for keeping a flood out of memory.
  void SetOverloaded(bool overloaded);

  void ReportNotServing();
  // Takes no new calls, and waits up to `grace` for those that it has.
  void Shutdown(absl::Duration grace);

 private:
  absl::Status StartProbe(const ListenAddress& address);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TRANSPORT_GRPC_SERVER_H_
