// Loads the keyring, the policy and the TLS files, and loads them again when
// they change. Files are checked before they are used, so a bad change leaves
// the old ones serving. Each outcome is logged and counted.

#ifndef ISOKEX_SERVICE_RELOAD_RELOADER_H_
#define ISOKEX_SERVICE_RELOAD_RELOADER_H_

#include <functional>
#include <map>
#include <string>

#include "absl/status/status.h"
#include "service/handler/handler.h"
#include "service/policy/caller_policy.h"
#include "service/reload/file_watcher.h"
#include "service/reload/tls_files.h"
#include "service/telemetry/metrics.h"

namespace isokex {

// One thread at a time may call it. Others may use the handler, the policy and
// the metrics meanwhile, and all must outlive it.
class Reloader {
 public:
  // Puts files that have passed CheckTlsFiles into use.
  using InstallTls = std::function<absl::Status(const TlsFiles&)>;

  explicit Reloader(Metrics& metrics) : metrics_(metrics) {}

  // These three load their files at once, and fail if the files are bad.
  absl::Status WatchKeyring(const std::string& path, Handler& handler);
  absl::Status WatchPolicy(const std::string& path, PolicyInForce& in_force);
  // `client_ca_path` is empty if clients need no certificate.
  absl::Status WatchTls(const std::string& certificate_path,
                        const std::string& key_path,
                        const std::string& client_ca_path, InstallTls install);

  // Reads every file. A change takes effect at the second call that sees it.
  void ReloadChangedFiles();

 private:
  absl::Status Watch(const std::string& source, FileWatcher watcher);

  Metrics& metrics_;
  std::map<std::string, FileWatcher> watchers_;  // By the label `source`.
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_RELOAD_RELOADER_H_
