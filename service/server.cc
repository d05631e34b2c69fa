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
#include "absl/time/time.h"
#include "base/errors.h"
#include "base/process/cpu_count.h"
#include "base/version.h"
#include "service/state_metrics.h"
#include "service/transport/process_limits.h"

namespace isokex {
namespace {

absl::StatusOr<Executor> CreateExecutor(const EngineOptions& options) {
  absl::StatusOr<Executor> executor = Executor::Create(options);
  if (!executor.ok()) return About("--backend", executor.status());
  return executor;
}

absl::StatusOr<std::unique_ptr<AuditLog>> OpenAuditLog(
    const std::string& path) {
  if (path.empty()) return nullptr;
  absl::StatusOr<std::unique_ptr<AuditLog>> log = AuditLog::Open(path);
  if (!log.ok()) return About("--audit_log=" + path, log.status());
  return log;
}

size_t BytesForEachClass(const Options& options) {
  return (static_cast<size_t>(options.max_queue_mib) << 20) / kCallClasses;
}

void WarnOfBrokenSuites(const SuiteOffer& suites) {
  if (std::ranges::count(suites.Offered(), Security::kBroken,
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
  ABSL_ASSIGN_OR_RETURN(Executor tested, CreateExecutor(options.engine));
  if (const absl::Status passed = tested.SelfTest(); !passed.ok()) {
    return About("refusing to serve, since the self-test failed", passed);
  }
  if (options.workers == 0) options.workers = UsableCpus();
  const std::vector<std::string> lowered =
      FitOptions(ProcessLimits::OfThisProcess(), options);
  std::vector<std::unique_ptr<GroupRunner>> runners;
  for (int i = 0; i < options.workers; ++i) {
    ABSL_ASSIGN_OR_RETURN(runners.emplace_back(),
                          CreateGroupRunner(options.engine));
  }
  ABSL_ASSIGN_OR_RETURN(
      std::unique_ptr<Scheduler> scheduler,
      Scheduler::Start(std::move(runners),
                       std::chrono::milliseconds(options.max_queue_ms)));

  ABSL_ASSIGN_OR_RETURN(std::unique_ptr<AuditLog> audit,
                        OpenAuditLog(options.audit_log));

  std::unique_ptr<Server> server(new Server(
      options, tested.backend(), std::move(audit), std::move(scheduler)));
  ABSL_RETURN_IF_ERROR(server->WatchFiles());
  const absl::StatusOr<std::string> metrics_address = server->ServeMetrics();
  if (!metrics_address.ok()) {
    return About("--metrics_listen", metrics_address.status());
  }
  ABSL_RETURN_IF_ERROR(server->grpc_.Start());

  for (const std::string& change : lowered) Log(LogLevel::kWarning, change);
  WarnOfBrokenSuites(options.suites);
  std::string transport = options.tls_cert.empty() ? "plaintext" : "tls";
  if (!options.tls_client_ca.empty()) transport = "mutual_tls";
  Log(LogLevel::kInfo, "serving",
      {{"listen", server->grpc_.address()},
       {"metrics_listen", *metrics_address},
       {"probe_listen", server->grpc_.probe_address()},
       {"transport", transport},
       {"token_issuer", options.token_issuer},
       {"backend", std::string(BackendName(server->backend_))},
       {"dlog", std::string(DlogMethodName(options.engine.dlog))},
       {"workers", absl::StrCat(options.workers)},
       {"version", std::string(kVersion)}});
  return server;
}

Server::Server(Options options, Backend backend,
               std::unique_ptr<AuditLog> audit,
               std::unique_ptr<Scheduler> scheduler)
    : options_(std::move(options)),
      backend_(backend),
      tokens_({options_.token_issuer, options_.token_audience}),
      pipeline_({options_.suites, options_.require_sealed_keys}),
      memory_{ByteBudget(BytesForEachClass(options_)),
              ByteBudget(BytesForEachClass(options_))},
      audit_(std::move(audit)),
      scheduler_(std::move(scheduler)),
      services_{callers_,     pipeline_,
                *scheduler_,  memory_,
                metrics_,     log_throttles_,
                audit_.get(), options_.takes_tokens() ? &tokens_ : nullptr},
      grpc_(options_, services_) {
  // The flag has at least one entry if it is given.
  if (options_.allowed_clients.empty()) return;
  callers_.Set(options_.allowed_clients);
  metrics_.SetCallers(options_.allowed_clients.Names());
}

// A scrape reads members that are destroyed before metrics_.
Server::~Server() { metrics_.StopServing(); }

absl::Status Server::WatchFiles() {
  if (!options_.keyring.empty()) {
    ABSL_RETURN_IF_ERROR(reloader_.WatchKeyring(options_.keyring, pipeline_));
  }
  if (!options_.keyring_command.empty()) {
    ABSL_RETURN_IF_ERROR(
        reloader_.WatchKeyringCommand(options_.keyring_command, pipeline_));
  }
  if (options_.takes_tokens()) {
    ABSL_RETURN_IF_ERROR(
        reloader_.WatchTokenKeys(options_.token_keys, tokens_));
  }
  if (!options_.policy.empty()) {
    ABSL_RETURN_IF_ERROR(reloader_.WatchPolicy(options_.policy, callers_));
  }
  if (options_.tls_cert.empty()) return absl::OkStatus();
  return reloader_.WatchTls(
      options_.tls_cert, options_.tls_key, options_.tls_client_ca,
      [this](const TlsFiles& files) { return grpc_.SetTlsFiles(files); });
}

absl::StatusOr<std::string> Server::ServeMetrics() {
  const std::optional<ListenAddress>& address = options_.metrics_listen;
  if (!address) return "";
  ABSL_RETURN_IF_ERROR(address->CheckFree());
  const auto read_state = [this](Scrape& scrape) {
    ScrapeState(options_, backend_, services_, scrape);
  };
  ABSL_ASSIGN_OR_RETURN(const int port,
                        metrics_.Serve(address->ToString(), read_state));
  return address->ToString(port);
}

void Server::ReloadChangedFiles() { reloader_.ReloadChangedFiles(); }

void Server::RunKeyringCommandSoon() { reloader_.RunKeyringCommandSoon(); }

void Server::BeginDrain() {
  grpc_.ReportNotServing();
  Log(LogLevel::kInfo, "draining",
      {{"drain_seconds", absl::StrCat(options_.drain_seconds)},
       {"grace_seconds", absl::StrCat(options_.grace_seconds)}});
}

void Server::Shutdown() {
  grpc_.Shutdown(absl::Seconds(options_.grace_seconds));
  if (audit_ != nullptr) audit_->Close();
}

}  // namespace isokex
