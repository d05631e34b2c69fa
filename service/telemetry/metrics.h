// This keeps the metrics that count events, and serves the page that shows
// them. Every label value comes from the contract or from the operator, never
// from a caller.

#ifndef ISOKEX_SERVICE_TELEMETRY_METRICS_H_
#define ISOKEX_SERVICE_TELEMETRY_METRICS_H_

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "core/suite.h"
#include "keys/keyring.h"
#include "service/telemetry/scrape.h"

namespace isokex {

// This describes one finished operation: a single call, or one entry of a
// Batch.
struct OperationRecord {
  using Seconds = std::chrono::duration<double>;

  std::string_view operation;  // It must outlive the Metrics.
  Suite suite = Suite::kUnspecified;
  absl::StatusCode code = absl::StatusCode::kOk;
  // This says why it failed, or why ValidatePublicKey answered "invalid".
  Reason reason = Reason::kUnspecified;
  Seconds total{};
  std::optional<Seconds> queued;
  std::optional<Seconds> computed;
  Seconds work{};           // This is its part of a worker's time.
  std::string_view caller;  // It is empty for one without a name.
  // These two are ids of sealing keys.
  std::string_view opened_with;
  std::string_view sealed_with;
};

// It is thread-safe.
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

  // Only these callers have series of their own. A new caller's counters start
  // at 0, so that rate() sees their first events, and a removed one's vanish.
  void SetCallers(std::set<std::string> names);

  // `source` is "tls", "keyring", "keyring_command", "policy" or "token_keys".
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
