// Loads the keyring, the policy, the tokens' keys and the TLS files, and loads
// them again when they change. Files are checked before they are used, so a bad
// change leaves the old ones serving. Each outcome is logged and counted.

#ifndef ISOKEX_SERVICE_RELOAD_RELOADER_H_
#define ISOKEX_SERVICE_RELOAD_RELOADER_H_

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "base/files/file_watcher.h"
#include "base/net/tls_files.h"
#include "operations/pipeline.h"
#include "service/policy/caller_directory.h"
#include "service/reload/keyring_refresher.h"
#include "service/telemetry/metrics.h"
#include "service/tokens/token_checker.h"

namespace isokex {

// One thread at a time may call it. Others may use the pipeline, the callers,
// the tokens and the metrics meanwhile, and all must outlive it.
class Reloader {
 public:
  // Puts files that have passed CheckTlsFiles into use.
  using InstallTls = std::function<absl::Status(const TlsFiles&)>;

  explicit Reloader(Metrics& metrics) : metrics_(metrics) {}

  // These load their files at once, and fail if the files are bad.
  absl::Status WatchKeyring(const std::string& path, Pipeline& pipeline);
  absl::Status WatchKeyringCommand(
      const std::string& command, Pipeline& pipeline,
      std::chrono::milliseconds interval = KeyringCommand::kInterval);
  absl::Status WatchPolicy(const std::string& path, CurrentCallers& callers);
  absl::Status WatchTokenKeys(const std::string& path, TokenChecker& tokens);
  // `client_ca_path` is empty if clients need no certificate.
  absl::Status WatchTls(const std::string& certificate_path,
                        const std::string& key_path,
                        const std::string& client_ca_path, InstallTls install);

  // Reads every file. A change takes effect at the second call that sees it.
  void ReloadChangedFiles();
  // Runs the keyring's command ahead of its time, if there is one.
  void RunKeyringCommandSoon();

 private:
  // This looks at a source once more, as FileWatcher::Poll does.
  using Poll = std::function<std::optional<absl::Status>()>;

  absl::Status Watch(const std::string& source, FileWatcher watcher);
  void Follow(const std::string& source, Poll poll);

  Metrics& metrics_;
  std::optional<KeyringRefresher> refresher_;
  std::map<std::string, Poll> sources_;  // The key is the label `source`.
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_RELOAD_RELOADER_H_
