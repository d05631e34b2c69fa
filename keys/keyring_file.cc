#include "keys/keyring_file.h"

#include <thread>
#include <utility>

#include "absl/status/status_macros.h"

namespace isokex {
namespace {

// An editor that writes in place gets this long to finish.
constexpr std::chrono::milliseconds kSettlingTime(20);

}  // namespace

KeyringFile::KeyringFile(const std::string& path, Polling polling)
    : polling_(polling),
      watcher_({path},
               [this](const FileWatcher::Contents& contents) -> absl::Status {
                 ABSL_ASSIGN_OR_RETURN(Keyring keyring,
                                       Keyring::Parse(AsString(contents[0])));
                 held_.Set(std::move(keyring));
                 return absl::OkStatus();
               }),
      polled_(std::chrono::steady_clock::now()) {}

absl::StatusOr<std::shared_ptr<KeyringFile>> KeyringFile::Open(
    const std::string& path, Polling polling) {
  std::shared_ptr<KeyringFile> file(new KeyringFile(path, polling));
  ABSL_RETURN_IF_ERROR(file->watcher_.LoadNow());
  return file;
}

std::shared_ptr<const Keyring> KeyringFile::Current() {
  if (polling_ == Polling::kOnUse) CatchUp();
  return held_.Current();
}

std::optional<absl::Status> KeyringFile::Poll() {
  const std::scoped_lock lock(mutex_);
  return watcher_.Poll();
}

void KeyringFile::CatchUp() {
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (now - polled_ < kPollInterval) return;
  polled_ = now;
  watcher_.Poll();
  // The next use may be hours away, so a change is confirmed within this one.
  for (int tries = 0; tries < 3 && watcher_.is_unsettled(); ++tries) {
    std::this_thread::sleep_for(kSettlingTime);
    watcher_.Poll();
  }
}

}  // namespace isokex
