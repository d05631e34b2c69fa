#include "service/telemetry/metrics.h"

#include <prometheus/collectable.h>
#include <prometheus/counter.h>
#include <prometheus/exposer.h>
#include <prometheus/family.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <array>
#include <exception>
#include <map>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_replace.h"
#include "core/base/reason_table.h"
#include "service/telemetry/process_metrics.h"

namespace isokex {
namespace {

using prometheus::Counter;
using prometheus::Family;
using prometheus::Gauge;
using prometheus::Histogram;

Histogram::BucketBoundaries DurationBuckets() {
  return {25e-6,  50e-6,  100e-6, 200e-6, 350e-6, 500e-6, 750e-6, 1e-3,  1.5e-3,
          2.5e-3, 3.5e-3, 5e-3,   7.5e-3, 0.01,   0.015,  0.025,  0.035, 0.05,
          0.1,    0.25,   0.5,    1,      2.5,    5,      10};
}

std::string_view SuiteLabel(Suite suite) {
  const SuiteInfo* info = FindSuite(suite);
  return info != nullptr ? info->name : "none";
}

std::string_view CodeLabel(absl::StatusCode code) {
  return absl::StatusCodeToStringView(code);
}

// Finds a family's series without building a map of labels for each event. The
// label values must outlive it. Not thread-safe.
template <class Metric, size_t kLabels>
class SeriesCache {
 public:
  using Strings = std::array<std::string_view, kLabels>;

  SeriesCache(Family<Metric>& family, Strings names)
      : family_(family), names_(names) {}

  Metric& operator[](const Strings& values) {
    Metric*& series = series_[values];
    if (series != nullptr) return *series;
    prometheus::Labels labels;
    for (size_t i = 0; i < kLabels; ++i) labels.emplace(names_[i], values[i]);
    if constexpr (std::is_same_v<Metric, Histogram>) {
      series = &family_.Add(labels, DurationBuckets());
    } else {
      series = &family_.Add(labels);
    }
    return *series;
  }

  // Removes the series whose first label has this value.
  void Remove(std::string_view first) {
    absl::erase_if(series_, [&](const auto& entry) {
      if (entry.first.front() != first) return false;
      family_.Remove(entry.second);
      return true;
    });
  }

 private:
  Family<Metric>& family_;
  Strings names_;
  absl::flat_hash_map<Strings, Metric*> series_;
};

class StateCollector : public prometheus::Collectable {
 public:
  explicit StateCollector(std::function<void(Scrape&)> read)
      : read_(std::move(read)) {}

  std::vector<prometheus::MetricFamily> Collect() const override {
    Scrape scrape;
    read_(scrape);
    ScrapeProcess(scrape);
    return std::move(scrape).Take();
  }

 private:
  std::function<void(Scrape&)> read_;
};

struct SealingKeySeries {
  Gauge* held;
  Counter* seals;
  Counter* opens;
};

}  // namespace

struct Metrics::State {
  Family<Counter>& Counters(const char* name, const char* help) const {
    return prometheus::BuildCounter().Name(name).Help(help).Register(*registry);
  }
  Family<Gauge>& Gauges(const char* name, const char* help) const {
    return prometheus::BuildGauge().Name(name).Help(help).Register(*registry);
  }
  Family<Histogram>& Histograms(const char* name, const char* help) const {
    return prometheus::BuildHistogram().Name(name).Help(help).Register(
        *registry);
  }

  std::shared_ptr<prometheus::Registry> registry =
      std::make_shared<prometheus::Registry>();

  std::mutex mutex;  // Guards callers, the caches and sealing_key_series.
  // The caches point to these names, since a reload frees the directory's own.
  std::set<std::string, std::less<>> callers;
  SeriesCache<Histogram, 3> total{
      Histograms("isokex_operation_duration_seconds",
                 "From a call's arrival to an operation's result."),
      {"operation", "suite", "code"}};
  SeriesCache<Histogram, 2> queued{
      Histograms("isokex_queue_duration_seconds",
                 "How long an operation waited for a worker."),
      {"operation", "suite"}};
  SeriesCache<Histogram, 2> computed{
      Histograms("isokex_compute_duration_seconds",
                 "How long the pass that computed an operation took."),
      {"operation", "suite"}};
  SeriesCache<Counter, 1> refusals{
      Counters("isokex_refusals_total",
               "Operations that failed with a reason."),
      {"reason"}};
  SeriesCache<Counter, 2> invalid_keys{
      Counters("isokex_invalid_keys_total",
               "Faulty public keys and ciphertexts, refused or reported."),
      {"suite", "reason"}};
  SeriesCache<Counter, 2> client_operations{
      Counters("isokex_client_operations_total",
               "Operations of each caller that has a name."),
      {"client", "suite"}};
  SeriesCache<Counter, 1> caller_work{
      Counters("isokex_caller_work_seconds_total",
               "Time that workers spent computing for each caller."),
      {"caller"}};
  SeriesCache<Counter, 2> caller_refusals{
      Counters("isokex_caller_refusals_total",
               "Each caller's operations that failed with a reason."),
      {"caller", "reason"}};
  Histogram& batch_size =
      Histograms("isokex_batch_size", "Operations in a Batch.")
          .Add({}, Histogram::BucketBoundaries{1, 4, 8, 16, 64, 256, 1024});

  Family<Counter>& reloads =
      Counters("isokex_reloads_total", "Changes seen in watched files.");
  Family<Gauge>& source_usable =
      Gauges("isokex_last_reload_successful",
             "0 while a source is bad, and what it last gave still serves.");
  Family<Gauge>& certificate_expiry =
      Gauges("isokex_tls_certificate_expiry_timestamp_seconds",
             "The earliest expiry among the certificates in use.");
  Family<Gauge>& sealing_keys =
      Gauges("isokex_sealing_key_current",
             "For each key of the keyring: 1 if it seals, 0 if it only opens.");
  Family<Counter>& sealing_key_uses =
      Counters("isokex_sealing_key_uses_total",
               "Private keys sealed and opened with each key of the keyring.");
  Gauge& revoked_keys =
      Gauges("isokex_revoked_keys", "Private keys that the keyring revokes.")
          .Add({});
  std::map<std::string, SealingKeySeries, std::less<>> sealing_key_series;

  std::shared_ptr<StateCollector> collector;
  std::unique_ptr<prometheus::Exposer> exposer;
};

Metrics::Metrics() : state_(std::make_unique<State>()) {
  // A counter that starts at 0 lets rate() see its first event.
  for (const ReasonSpec& row : kReasons) {
    if (row.reason != Reason::kUnspecified) state_->refusals[{row.name}];
  }
  SetCallers({});
}

Metrics::~Metrics() = default;

absl::StatusOr<int> Metrics::Serve(const std::string& address,
                                   std::function<void(Scrape&)> read_state) {
  state_->collector = std::make_shared<StateCollector>(std::move(read_state));
  // As for gRPC, [::] takes IPv4 too, which CivetWeb spells "+PORT".
  const std::string ports = absl::StrReplaceAll(address, {{"[::]:", "+"}});
  try {
    // The timeout frees a thread from a peer that connects and says nothing.
    state_->exposer = std::make_unique<prometheus::Exposer>(
        std::vector<std::string>{"listening_ports", ports, "num_threads", "4",
                                 "request_timeout_ms", "2000"});
  } catch (const std::exception& error) {
    return absl::UnavailableError(error.what());
  }
  state_->exposer->RegisterCollectable(state_->registry);
  state_->exposer->RegisterCollectable(state_->collector);
  return state_->exposer->GetListeningPorts().front();
}

void Metrics::StopServing() { state_->exposer = nullptr; }

void Metrics::Record(const OperationRecord& record) {
  State& state = *state_;
  const std::string_view suite = SuiteLabel(record.suite);
  const std::scoped_lock lock(state.mutex);
  state.total[{record.operation, suite, CodeLabel(record.code)}].Observe(
      record.total.count());
  if (record.queued) {
    state.queued[{record.operation, suite}].Observe(record.queued->count());
  }
  if (record.computed) {
    state.computed[{record.operation, suite}].Observe(record.computed->count());
  }
  const bool refused = record.reason != Reason::kUnspecified &&
                       record.code != absl::StatusCode::kOk;
  if (refused) state.refusals[{ReasonName(record.reason)}].Increment();
  if (IsKeyFault(record.reason)) {
    state.invalid_keys[{suite, ReasonName(record.reason)}].Increment();
  }
  // A call that outlasts its caller's removal must not bring the series back.
  if (const auto known = state.callers.find(record.caller);
      known != state.callers.end()) {
    const std::string_view caller = *known;
    if (record.work.count() > 0) {
      state.caller_work[{caller}].Increment(record.work.count());
    }
    if (refused) {
      state.caller_refusals[{caller, ReasonName(record.reason)}].Increment();
    }
    if (!caller.empty()) state.client_operations[{caller, suite}].Increment();
  }
  const auto& keys = state.sealing_key_series;
  if (const auto key = keys.find(record.opened_with); key != keys.end()) {
    key->second.opens->Increment();
  }
  if (const auto key = keys.find(record.sealed_with); key != keys.end()) {
    key->second.seals->Increment();
  }
}

void Metrics::RecordBatchSize(size_t operations) {
  state_->batch_size.Observe(static_cast<double>(operations));
}

void Metrics::SetCallers(std::set<std::string> names) {
  State& state = *state_;
  names.emplace();  // Strangers and callers without a name count under "".
  const std::scoped_lock lock(state.mutex);
  std::erase_if(state.callers, [&](const std::string& caller) {
    if (names.contains(caller)) return false;
    state.client_operations.Remove(caller);
    state.caller_work.Remove(caller);
    state.caller_refusals.Remove(caller);
    return true;
  });
  state.callers.merge(names);
  for (const std::string_view caller : state.callers) {
    state.caller_work[{caller}];
    for (const Reason reason :
         {Reason::kOverloaded, Reason::kOperationNotAllowed,
          Reason::kKeyRevoked}) {
      state.caller_refusals[{caller, ReasonName(reason)}];
    }
  }
}

void Metrics::SetSourceUsable(const std::string& source, bool usable) {
  state_->source_usable.Add({{"source", source}}).Set(usable ? 1 : 0);
  for (const char* result : {"success", "failure"}) {
    state_->reloads.Add({{"source", source}, {"result", result}});
  }
}

void Metrics::RecordReload(const std::string& source, bool succeeded) {
  SetSourceUsable(source, succeeded);
  state_->reloads
      .Add({{"source", source}, {"result", succeeded ? "success" : "failure"}})
      .Increment();
}

void Metrics::SetCertificateExpiry(const std::string& certificate,
                                   absl::Time expiry) {
  state_->certificate_expiry.Add({{"certificate", certificate}})
      .Set(static_cast<double>(absl::ToUnixSeconds(expiry)));
}

void Metrics::SetKeyring(const Keyring& keyring) {
  State& state = *state_;
  const std::scoped_lock lock(state.mutex);
  state.revoked_keys.Set(static_cast<double>(keyring.revoked_count()));
  std::erase_if(state.sealing_key_series, [&](const auto& entry) {
    if (keyring.Find(entry.first) != nullptr) return false;
    state.sealing_keys.Remove(entry.second.held);
    state.sealing_key_uses.Remove(entry.second.seals);
    state.sealing_key_uses.Remove(entry.second.opens);
    return true;
  });
  for (const SealingKey& key : keyring.keys()) {
    Gauge& held = state.sealing_keys.Add({{"key_id", key.id}});
    held.Set(&key == &keyring.current() ? 1 : 0);
    state.sealing_key_series[key.id] = {
        &held,
        &state.sealing_key_uses.Add({{"key_id", key.id}, {"use", "seal"}}),
        &state.sealing_key_uses.Add({{"key_id", key.id}, {"use", "open"}})};
  }
}

}  // namespace isokex
