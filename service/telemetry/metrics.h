// The metrics that count events, and the page that shows them. Every label
// value comes from the contract or from the operator, never from a caller.

#ifndef ISOKEX_SERVICE_TELEMETRY_METRICS_H_
#define ISOKEX_SERVICE_TELEMETRY_METRICS_H_

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "core/suite.h"
#include "keys/keyring.h"
#include "service/telemetry/scrape.h"

namespace isokex {

// One finished operation: a single call, or one entry of a Batch.
struct OperationRecord {
  using Seconds = std::chrono::duration<double>;

  std::string_view operation;  // Must outlive the Metrics.
  Suite suite = Suite::kUnspecified;
  absl::StatusCode code = absl::StatusCode::kOk;
  // Why it failed, or why ValidatePublicKey answered "invalid".
  Reason reason = Reason::kUnspecified;
  Seconds total{};
  std::optional<Seconds> queued;
  std::optional<Seconds> computed;
  Seconds work{};           // Its part of a worker's time.
  std::string_view caller;  // Empty for one without a name.
  // Ids of sealing keys.
  std::string_view opened_with;
  std::string_view sealed_with;
};

// Thread-safe.
class Metrics {
 public:
  Metrics();
  ~Metrics();

  // Serves /metrics on "host:port" and returns the port. `read_state` runs at
  // each scrape, until StopServing.
  absl::StatusOr<int> Serve(const std::string& address,
                            std::function<void(Scrape&)> read_state);
  void StopServing();

  void Record(const OperationRecord& record);
  void RecordBatchSize(size_t operations);

  // Starts a caller's counters at 0, so that rate() sees their first events.
  void AddCaller(std::string_view name);

  // `source` is "tls", "keyring" or "policy".
  void SetSourceUsable(const std::string& source, bool usable);
  void RecordReload(const std::string& source, bool succeeded);
  // `certificate` is "server" or "client_ca".
  void SetCertificateExpiry(const std::string& certificate, absl::Time expiry);
  // Keys that have left the keyring leave the metrics too.
  void SetKeyring(const Keyring& keyring);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TELEMETRY_METRICS_H_
