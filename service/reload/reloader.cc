#include "service/reload/reloader.h"

#include <optional>
#include <utility>
#include <vector>

#include "absl/status/status_macros.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/errors.h"
#include "keys/keyring_file.h"
#include "service/policy/policy_file.h"
#include "service/telemetry/log.h"

namespace isokex {
namespace {

// Returns what the metrics show of a keyring.
std::string OutlineOf(const Keyring& keyring) {
  std::string outline = absl::StrCat(keyring.revoked_count());
  for (const SealingKey& key : keyring.keys()) {
    absl::StrAppend(&outline, " ", key.id);
  }
  return outline;
}

}  // namespace

absl::Status Reloader::WatchKeyring(const std::string& path,
                                    Pipeline& pipeline) {
  const std::string flag = "--keyring=" + path;
  const auto opened = KeyringFile::Open(path, KeyringFile::Polling::kByOwner);
  ABSL_RETURN_IF_ERROR(About(flag, opened.status()));
  pipeline.UseKeyrings(*opened);
  metrics_.SetKeyring(*(*opened)->Current());
  Follow("keyring",
         [this, flag, file = *opened]() -> std::optional<absl::Status> {
           const std::optional<absl::Status> outcome = file->Poll();
           if (!outcome) return std::nullopt;
           // The metrics come second, because an operator takes the next step
           // of a rotation as soon as they show the new key.
           if (outcome->ok()) metrics_.SetKeyring(*file->Current());
           return About(flag, *outcome);
         });
  return absl::OkStatus();
}

absl::Status Reloader::WatchKeyringCommand(const std::string& command,
                                           Pipeline& pipeline,
                                           std::chrono::milliseconds interval) {
  // The command is not quoted, since its arguments may hold a credential.
  static constexpr std::string_view kFlag = "--keyring_command";
  const auto opened =
      KeyringCommand::Open(command, KeyringSource::Polling::kByOwner);
  ABSL_RETURN_IF_ERROR(About(kFlag, opened.status()));
  pipeline.UseKeyrings(*opened);
  metrics_.SetKeyring(*(*opened)->Current());
  refresher_.emplace(*opened, interval);
  Follow("keyring_command",
         [this, source = *opened,
          reported = OutlineOf(
              *(*opened)->Current())]() mutable -> std::optional<absl::Status> {
           const std::optional<absl::Status> outcome =
               refresher_->TakeOutcome();
           if (!outcome) return std::nullopt;
           const std::shared_ptr<const Keyring> keyring = source->Current();
           metrics_.SetKeyring(*keyring);
           // Most runs bring nothing new, and need no line in the log.
           const std::string outline = outcome->ok() ? OutlineOf(*keyring) : "";
           if (std::exchange(reported, outline) == outline && outcome->ok()) {
             return std::nullopt;
           }
           return About(kFlag, *outcome);
         });
  return absl::OkStatus();
}

void Reloader::RunKeyringCommandSoon() {
  if (refresher_) refresher_->RunSoon();
}

absl::Status Reloader::WatchTokenKeys(const std::string& path,
                                      TokenChecker& tokens) {
  auto load = [path, &tokens](const FileWatcher::Contents& contents) {
    const auto verifier =
        TokenVerifier::Create(AsString(contents.front()), tokens.rules());
    if (!verifier.ok()) return About("--token_keys=" + path, verifier.status());
    if (!(*verifier)->has_keys()) {
      Log(LogLevel::kWarning, "--token_keys has no keys, so no token is good");
    }
    tokens.SetVerifier(*verifier);
    return absl::OkStatus();
  };
  return Watch("token_keys", FileWatcher({path}, std::move(load)));
}

absl::Status Reloader::WatchPolicy(const std::string& path,
                                   CurrentCallers& callers) {
  auto load = [this, path, &callers](const FileWatcher::Contents& contents) {
    absl::StatusOr<CallerDirectory> directory =
        ParsePolicyFile(AsString(contents.front()));
    if (!directory.ok()) return About("--policy=" + path, directory.status());
    if (directory->empty()) {
      Log(LogLevel::kWarning, "the policy has no callers, so nobody may call");
    }
    metrics_.SetCallers(directory->Names());
    callers.Set(*std::move(directory));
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
  Follow(source,
         [watcher = std::move(watcher)]() mutable { return watcher.Poll(); });
  return absl::OkStatus();
}

void Reloader::Follow(const std::string& source, Poll poll) {
  metrics_.SetSourceUsable(source, true);
  sources_.insert_or_assign(source, std::move(poll));
}

void Reloader::ReloadChangedFiles() {
  for (const auto& [source, poll] : sources_) {
    const std::optional<absl::Status> outcome = poll();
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
