#include "service/reload/reloader.h"

#include <optional>
#include <utility>
#include <vector>

#include "absl/status/status_macros.h"
#include "absl/status/statusor.h"
#include "absl/time/clock.h"
#include "service/base/errors.h"
#include "service/policy/policy_file.h"
#include "service/sealing/keyring.h"
#include "service/telemetry/log.h"

namespace isokex {

absl::Status Reloader::WatchKeyring(const std::string& path, Handler& handler) {
  auto load = [this, path, &handler](const FileWatcher::Contents& contents) {
    const absl::StatusOr<Keyring> keyring =
        Keyring::Parse(AsString(contents.front()));
    if (!keyring.ok()) return About("--keyring=" + path, keyring.status());
    // The handler comes first, because an operator takes the next step of a
    // rotation as soon as the metrics show the new key.
    handler.SetKeyring(*keyring);
    metrics_.SetKeyring(*keyring);
    return absl::OkStatus();
  };
  return Watch("keyring", FileWatcher({path}, std::move(load)));
}

absl::Status Reloader::WatchPolicy(const std::string& path,
                                   PolicyInForce& in_force) {
  auto load = [this, path, &in_force](const FileWatcher::Contents& contents) {
    absl::StatusOr<CallerPolicy> policy =
        ParsePolicyFile(AsString(contents.front()));
    if (!policy.ok()) return About("--policy=" + path, policy.status());
    for (const auto& caller : policy->callers())
      metrics_.AddCaller(caller->name);
    in_force.Set(*std::move(policy));
    return absl::OkStatus();
  };
  return Watch("policy", FileWatcher({path}, std::move(load)));
}

absl::Status Reloader::WatchTls(const std::string& certificate_path,
                                const std::string& key_path,
                                const std::string& client_ca_path,
                                InstallTls install) {
  std::vector paths = {certificate_path, key_path};
  if (!client_ca_path.empty()) paths.push_back(client_ca_path);
  auto load = [this, install = std::move(install)](
                  const FileWatcher::Contents& contents) -> absl::Status {
    TlsFiles files = {AsString(contents[0]), AsString(contents[1])};
    if (contents.size() > 2) files.client_ca = AsString(contents[2]);
    ABSL_ASSIGN_OR_RETURN(const TlsExpiry expiry,
                          CheckTlsFiles(files, absl::Now()));
    ABSL_RETURN_IF_ERROR(install(files));
    metrics_.SetCertificateExpiry("server", expiry.server);
    if (expiry.client_ca) {
      metrics_.SetCertificateExpiry("client_ca", *expiry.client_ca);
    }
    return absl::OkStatus();
  };
  return Watch("tls", FileWatcher(std::move(paths), std::move(load)));
}

absl::Status Reloader::Watch(const std::string& source, FileWatcher watcher) {
  ABSL_RETURN_IF_ERROR(watcher.LoadNow());
  metrics_.SetSourceUsable(source, true);
  watchers_.insert_or_assign(source, std::move(watcher));
  return absl::OkStatus();
}

void Reloader::ReloadChangedFiles() {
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

}  // namespace isokex
