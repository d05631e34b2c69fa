// Gives a server, the command or a library its keyring. Keys are rotated
// while programs run, so each operation asks again.

#ifndef ISOKEX_KEYS_KEYRING_SOURCE_H_
#define ISOKEX_KEYS_KEYRING_SOURCE_H_

#include <memory>
#include <mutex>
#include <utility>

#include "keys/keyring.h"

namespace isokex {

// Any thread may call a source.
class KeyringSource {
 public:
  // This says who looks for a newer keyring.
  enum class Polling {
    // The owner does, so that Current never waits for a disk or a program.
    kByOwner,
    // Current does, for programs that have no thread to spare.
    kOnUse,
  };

  virtual ~KeyringSource() = default;
  // The result is never null, and does not change while it is held.
  virtual std::shared_ptr<const Keyring> Current() = 0;
};

// This source gives the keyring that it was last given.
class HeldKeyring final : public KeyringSource {
 public:
  HeldKeyring() = default;  // Set must be called before Current.
  explicit HeldKeyring(Keyring keyring) { Set(std::move(keyring)); }

  void Set(Keyring keyring) {
    auto shared = std::make_shared<const Keyring>(std::move(keyring));
    const std::scoped_lock lock(mutex_);
    keyring_ = std::move(shared);
  }

  std::shared_ptr<const Keyring> Current() override {
    const std::scoped_lock lock(mutex_);
    return keyring_;
  }

 private:
  std::mutex mutex_;
  std::shared_ptr<const Keyring> keyring_;  // The mutex guards this.
};

}  // namespace isokex

#endif  // ISOKEX_KEYS_KEYRING_SOURCE_H_
