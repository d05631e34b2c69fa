// gRPC's standard health protocol, for the names "" and kServiceName. gRPC's
// own implementation would read sockets behind the Receivers' backs.

#ifndef ISOKEX_SERVICE_TRANSPORT_HEALTH_SERVICE_H_
#define ISOKEX_SERVICE_TRANSPORT_HEALTH_SERVICE_H_

#include <atomic>
#include <mutex>

#include "absl/container/flat_hash_set.h"
#include "service/transport/rpc.h"

namespace isokex {

class HealthService : public RawService {
 public:
  HealthService();

  // For good, and to those who watch as well.
  void ReportNotServing();

 private:
  class CheckRpc;
  class WatchRpc;

  std::atomic<bool> serving_ = true;
  std::mutex mutex_;  // Guards the watchers, and the state of each.
  absl::flat_hash_set<WatchRpc*> watchers_;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TRANSPORT_HEALTH_SERVICE_H_
