// Runs the program of --keyring_command again and again. It has a thread of its
// own, so that a slow program delays neither other reloads nor the shutdown.

#ifndef ISOKEX_SERVICE_RELOAD_KEYRING_REFRESHER_H_
#define ISOKEX_SERVICE_RELOAD_KEYRING_REFRESHER_H_

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "absl/status/status.h"
#include "keys/keyring_command.h"

namespace isokex {

// It is thread-safe.
class KeyringRefresher {
 public:
  KeyringRefresher(std::shared_ptr<KeyringCommand> command,
                   std::chrono::milliseconds interval);
  // Ends a run that is under way.
  ~KeyringRefresher();

  // Starts a run now, or else as soon as the present one has ended.
  void RunSoon();
  // Returns the outcome of the last run, unless it has been taken already.
  std::optional<absl::Status> TakeOutcome();

 private:
  void Run(std::chrono::milliseconds interval);

  const std::shared_ptr<KeyringCommand> command_;

  std::mutex mutex_;  // It guards the next four.
  std::condition_variable wake_;
  bool asked_ = false;
  bool stopping_ = false;
  std::optional<absl::Status> outcome_;

  std::thread thread_;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_RELOAD_KEYRING_REFRESHER_H_
