// Takes the keyring from the output of a program, so that a vault or an HSM can
// hold it and no file need. While the program fails, the last good keyring
// stays in use.

#ifndef ISOKEX_KEYS_KEYRING_COMMAND_H_
#define ISOKEX_KEYS_KEYRING_COMMAND_H_

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "base/process/other_program.h"
#include "keys/keyring_source.h"

namespace isokex {

class KeyringCommand final : public KeyringSource {
 public:
  // The program is run again after this long.
  static constexpr std::chrono::seconds kInterval{60};
  static constexpr std::chrono::seconds kTimeLimit{10};

  // Runs the command for the first time, which must succeed. OtherProgram says
  // how it is read.
  static absl::StatusOr<std::shared_ptr<KeyringCommand>> Open(
      const std::string& command, Polling polling,
      std::chrono::milliseconds interval = kInterval);

  std::shared_ptr<const Keyring> Current() override;
  // Runs the program now. No error quotes what it has written.
  absl::Status Refresh();
  // Makes a running Refresh fail at once, and so every later one.
  void Cancel() { cancelled_ = true; }

 private:
  KeyringCommand(OtherProgram program, Polling polling,
                 std::chrono::milliseconds interval)
      : program_(std::move(program)), polling_(polling), interval_(interval) {}
  absl::Status RunAndHold();

  const OtherProgram program_;
  const Polling polling_;
  const std::chrono::milliseconds interval_;
  HeldKeyring held_;
  std::atomic<bool> cancelled_ = false;
  std::mutex mutex_;  // This guards ran_, and allows one run at a time.
  std::chrono::steady_clock::time_point ran_;
};

}  // namespace isokex

#endif  // ISOKEX_KEYS_KEYRING_COMMAND_H_
