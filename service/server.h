// The Server is the running service. It puts together the workers, the
// pipeline, the files that reload, the metrics page and the gRPC ports, and
// owns them all.

#ifndef ISOKEX_SERVICE_SERVER_H_
#define ISOKEX_SERVICE_SERVER_H_

#include <array>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/suite.h"
#include "operations/pipeline.h"
#include "service/audit/audit_log.h"
#include "service/call/call.h"
#include "service/config/options.h"
#include "service/policy/caller_directory.h"
#include "service/reload/reloader.h"
#include "service/scheduler/byte_budget.h"
#include "service/scheduler/scheduler.h"
#include "service/telemetry/log.h"
#include "service/telemetry/metrics.h"
#include "service/tokens/token_checker.h"
#include "service/transport/grpc_server.h"

namespace isokex {

// Only one thread may use it.
class Server {
 public:
  // Returns once it is serving. An error names the flag at fault.
  static absl::StatusOr<std::unique_ptr<Server>> Start(Options options);
  ~Server();

  // Call this a few times a second.
  void ReloadChangedFiles();
  // Runs --keyring_command ahead of its time, without waiting for it.
  void RunKeyringCommandSoon();

  // Health turns NOT_SERVING; calls are still served.
  void BeginDrain();
  // Takes no new calls, and gives those that it has --grace_seconds.
  void Shutdown();

 private:
  Server(Options options, Backend backend, std::unique_ptr<AuditLog> audit,
         std::unique_ptr<Scheduler> scheduler);

  absl::Status WatchFiles();
  absl::StatusOr<std::string> ServeMetrics();

  const Options options_;
  const Backend backend_;
  Metrics metrics_;
  CurrentCallers callers_;
  TokenChecker tokens_;
  Pipeline pipeline_;
  std::array<ByteBudget, kCallClasses> memory_;
  std::array<LogThrottle, kLogLevels> log_throttles_;
  std::unique_ptr<AuditLog> audit_;  // It is null without --audit_log.
  std::unique_ptr<Scheduler> scheduler_;
  CallServices services_;
  GrpcServer grpc_;
  Reloader reloader_{metrics_};
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_SERVER_H_
