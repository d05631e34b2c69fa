// This serves gRPC's standard health protocol for the service names "" and
// kServiceName. docs/architecture.md ("The transport") says why gRPC's own is
// not used.

#ifndef ISOKEX_SERVICE_TRANSPORT_HEALTH_SERVICE_H_
#define ISOKEX_SERVICE_TRANSPORT_HEALTH_SERVICE_H_

#include <atomic>
#include <memory>
#include <mutex>

#include "absl/container/flat_hash_set.h"
#include "service/transport/rpc.h"

namespace isokex {

// It is thread-safe.
class HealthService {
 public:
  // Returns null if the call is to another service.
  std::unique_ptr<Rpc::Responder> Route(Rpc& rpc);

  // Tells the open watches, and every later call. It cannot be undone.
  void ReportNotServing();

 private:
  class Check;
  class List;
  class Watch;

  std::atomic<bool> serving_ = true;
  std::mutex mutex_;  // It guards the set, and the state of each Watch.
  absl::flat_hash_set<Watch*> watches_;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TRANSPORT_HEALTH_SERVICE_H_
