#include "service/server.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "service/base/errors.h"
#include "service/base/version.h"
#include "service/scheduler/cpu_count.h"
#include "service/transport/tls_files.h"

namespace isokex {
namespace {

absl::StatusOr<Engine> CreateEngine(const EngineOptions& options) {
  absl::StatusOr<Engine> engine = Engine::Create(options);
  if (!engine.ok()) return About("--backend", engine.status());
  return engine;
}

size_t BytesForEachClass(const Options& options) {
  return (static_cast<size_t>(options.max_queue_mib) << 20) / kCallClasses;
}

void WarnOfBrokenSuites(const SuitePolicy& policy) {
  if (std::ranges::count(policy.Offered(), Security::kBroken,
                         &SuiteInfo::security) == 0) {
    return;
  }
  Log(LogLevel::kWarning,
      "SIDH and SIKE were broken in 2022 (Castryck and Decru, eprint "
      "2022/975): a private key can be recovered from its public key in "
      "minutes. Use them only to interoperate with and migrate from existing "
      "systems, and for research and teaching. X_WING is safe today; "
      "--min_security=post_quantum turns the rest off.");
}

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::Start(Options options) {
  ABSL_ASSIGN_OR_RETURN(Engine tested, CreateEngine(options.engine));
  if (const absl::Status passed = tested.SelfTest(); !passed.ok()) {
    return About("refusing to serve, since the self-test failed", passed);
  }
  if (options.workers == 0) options.workers = UsableCpus();
  std::vector<std::unique_ptr<Computer>> computers;
  for (int i = 0; i < options.workers; ++i) {
    ABSL_ASSIGN_OR_RETURN(Engine engine, CreateEngine(options.engine));
    computers.push_back(ComputeWith(std::move(engine)));
  }
  ABSL_ASSIGN_OR_RETURN(
      std::unique_ptr<Scheduler> scheduler,
      Scheduler::Start(std::move(computers),
                       std::chrono::milliseconds(options.max_queue_ms)));

  std::unique_ptr<Server> server(
      new Server(options, tested.backend(), std::move(scheduler)));
  ABSL_RETURN_IF_ERROR(server->WatchFiles());
  const absl::StatusOr<std::string> metrics_address = server->ServeMetrics();
  if (!metrics_address.ok()) {
    return About("--metrics_listen", metrics_address.status());
  }
  ABSL_RETURN_IF_ERROR(server->grpc_.Start());

  WarnOfBrokenSuites(options.suites);
  std::string transport = options.tls_cert.empty() ? "plaintext" : "tls";
  if (!options.tls_client_ca.empty()) transport = "mutual_tls";
  Log(LogLevel::kInfo, "serving",
      {{"listen", server->grpc_.address()},
       {"metrics_listen", *metrics_address},
       {"probe_listen", server->grpc_.probe_address()},
       {"transport", transport},
       {"backend", std::string(BackendName(server->backend_))},
       {"dlog", std::string(DlogMethodName(options.engine.dlog))},
       {"workers", absl::StrCat(options.workers)},
       {"version", std::string(kVersion)}});
  return server;
}

Server::Server(Options options, Backend backend,
               std::unique_ptr<Scheduler> scheduler)
    : options_(std::move(options)),
      backend_(backend),
      handler_({options_.suites, options_.require_sealed_keys}),
      memory_{ByteBudget(BytesForEachClass(options_)),
              ByteBudget(BytesForEachClass(options_))},
      scheduler_(std::move(scheduler)),
      services_{handler_, *scheduler_,    memory_,
                metrics_, log_throttles_, reads_when_full_},
      grpc_(options_, services_) {}

// A scrape reads members that are destroyed before metrics_.
Server::~Server() { metrics_.StopServing(); }

absl::Status Server::WatchFiles() {
  if (!options_.keyring.empty()) {
    watchers_.try_emplace(
        "keyring", std::vector{options_.keyring},
        [this](const auto& files) { return LoadKeyring(files); });
  }
  if (!options_.tls_cert.empty()) {
    std::vector paths = {options_.tls_cert, options_.tls_key};
    if (!options_.tls_client_ca.empty())
      paths.push_back(options_.tls_client_ca);
    watchers_.try_emplace("tls", paths,
                          [this](const auto& files) { return LoadTls(files); });
  }
  for (auto& [source, watcher] : watchers_) {
    ABSL_RETURN_IF_ERROR(watcher.LoadNow());
    metrics_.SetSourceUsable(source, true);
  }
  return absl::OkStatus();
}

absl::Status Server::LoadKeyring(const FileWatcher::Contents& contents) {
  absl::StatusOr<Keyring> keyring = Keyring::Parse(AsString(contents.front()));
  if (!keyring.ok()) {
    return About("--keyring=" + options_.keyring, keyring.status());
  }
  // The handler comes first: rotation goes ahead on what the metrics show.
  handler_.SetKeyring(*keyring);
  metrics_.SetKeyring(*keyring);
  return absl::OkStatus();
}

absl::Status Server::LoadTls(const FileWatcher::Contents& contents) {
  TlsFiles files = {AsString(contents[0]), AsString(contents[1])};
  if (contents.size() > 2) files.client_ca = AsString(contents[2]);
  ABSL_ASSIGN_OR_RETURN(const TlsExpiry expiry,
                        CheckTlsFiles(files, absl::Now()));
  ABSL_RETURN_IF_ERROR(grpc_.SetTlsFiles(files));
  metrics_.SetCertificateExpiry("server", expiry.server);
  if (expiry.client_ca) {
    metrics_.SetCertificateExpiry("client_ca", *expiry.client_ca);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> Server::ServeMetrics() {
  const std::optional<ListenAddress>& address = options_.metrics_listen;
  if (!address) return "";
  ABSL_RETURN_IF_ERROR(address->CheckFree());
  ABSL_ASSIGN_OR_RETURN(const int port, metrics_.Serve(address->ToString(),
                                                       [this](Scrape& scrape) {
                                                         ScrapeState(scrape);
                                                       }));
  return address->ToString(port);
}

void Server::ScrapeState(Scrape& scrape) const {
  scrape.Gauge("isokex_build_info", "The version and the back end in use.", 1,
               {{"version", std::string(kVersion)},
                {"backend", std::string(BackendName(backend_))}});
  for (const SuiteInfo& info : AllSuites()) {
    scrape.Gauge("isokex_suite_enabled",
                 "1 for a suite that this server offers.",
                 options_.suites.Offers(info),
                 {{"suite", std::string(info.name)},
                  {"security", std::string(SecurityName(info.security))}});
  }

  const SchedulerStats stats = scheduler_->stats();
  for (size_t i = 0; i < kCallClasses; ++i) {
    const Scrape::Labels labels = {
        {"class",
         static_cast<CallClass>(i) == CallClass::kBatch ? "batch" : "single"}};
    scrape.Gauge("isokex_queue_operations", "Operations waiting for a worker.",
                 stats.queues[i].operations, labels);
    scrape.Gauge("isokex_queue_work_seconds",
                 "How long the waiting operations would take all workers.",
                 stats.queues[i].wait_seconds, labels);
    scrape.Gauge("isokex_queue_work_limit_seconds",
                 "The waiting work beyond which calls are refused.",
                 options_.max_queue_ms / 1e3, labels);
    scrape.Gauge("isokex_queue_bytes", "Memory charged to accepted calls.",
                 memory_[i].used(), labels);
    scrape.Gauge("isokex_queue_limit_bytes",
                 "The memory beyond which calls are refused.",
                 memory_[i].limit(), labels);
  }
  scrape.Gauge("isokex_workers", "Computing threads.", options_.workers);
  scrape.Counter("isokex_worker_busy_seconds_total",
                 "Time that workers spent computing.", stats.busy_seconds);
  scrape.Counter("isokex_lanes_used_total", "Operations computed in lanes.",
                 stats.computed.lanes_used);
  scrape.Counter("isokex_lanes_offered_total",
                 "Lanes, used or not, in the passes that computed them.",
                 stats.computed.lane_passes * kMaxLanes);
  scrape.Counter("isokex_scalar_operations_total",
                 "Operations computed one at a time.", stats.computed.singles);
  scrape.Counter("isokex_dropped_operations_total",
                 "Operations not computed, since nobody was waiting for them.",
                 stats.dropped);
  scrape.Counter("isokex_log_lines_suppressed_total",
                 "Log lines lost to the rate limit or to a stalled reader.",
                 SuppressedLogLines());
}

bool Server::IsNearlyFull() const {
  constexpr auto kSingles = static_cast<size_t>(CallClass::kSingle);
  // Only single calls arrive often enough for their wake-ups to count.
  const double waiting_ms =
      1e3 * scheduler_->stats().queues[kSingles].wait_seconds;
  return 2 * waiting_ms > options_.max_queue_ms ||
         2 * memory_[kSingles].used() > memory_[kSingles].limit();
}

void Server::Tend() {
  const bool overloaded = IsNearlyFull();
  wakeup_policy_.SetOverloaded(overloaded);
  grpc_.SetOverloaded(overloaded);
  grpc_.Sweep();
  for (auto& [source, watcher] : watchers_) {
    const std::optional<absl::Status> outcome = watcher.Poll();
    if (!outcome) continue;
    if (outcome->ok()) {
      Log(LogLevel::kInfo, "reloaded", {{"source", source}});
    } else {
      Log(LogLevel::kError, "reload failed; the old files still serve",
          {{"source", source}, {"detail", std::string(outcome->message())}});
    }
    metrics_.RecordReload(source, outcome->ok());
  }
}

void Server::BeginDrain() {
  grpc_.ReportNotServing();
  Log(LogLevel::kInfo, "draining",
      {{"drain_seconds", absl::StrCat(options_.drain_seconds)},
       {"grace_seconds", absl::StrCat(options_.grace_seconds)}});
}

void Server::Shutdown() {
  grpc_.Shutdown(absl::Seconds(options_.grace_seconds));
}

}  // namespace isokex
