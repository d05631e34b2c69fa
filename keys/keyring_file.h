// Loads a keyring from its file and follows the file's changes, so that nothing
// is sealed under a key that has been retired. While the file is missing or
// damaged, the last good keyring stays in use.

#ifndef ISOKEX_KEYS_KEYRING_FILE_H_
#define ISOKEX_KEYS_KEYRING_FILE_H_

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "base/files/file_watcher.h"
#include "keys/keyring_source.h"

namespace isokex {

class KeyringFile final : public KeyringSource {
 public:
  // A keyring is never used for longer than this without a look at its file.
  static constexpr std::chrono::milliseconds kPollInterval{250};

  // The path must name a regular file with a sound keyring.
  static absl::StatusOr<std::shared_ptr<KeyringFile>> Open(
      const std::string& path, Polling polling);

  std::shared_ptr<const Keyring> Current() override;
  // This behaves as FileWatcher::Poll does.
  std::optional<absl::Status> Poll();

 private:
  KeyringFile(const std::string& path, Polling polling);
  void CatchUp();

  const Polling polling_;
  HeldKeyring held_;
  std::mutex mutex_;  // Guards what follows.
  FileWatcher watcher_;
  std::chrono::steady_clock::time_point polled_;
};

}  // namespace isokex

#endif  // ISOKEX_KEYS_KEYRING_FILE_H_
