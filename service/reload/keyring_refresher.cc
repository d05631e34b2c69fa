#include "service/reload/keyring_refresher.h"

#include <pthread.h>

#include <utility>

namespace isokex {

KeyringRefresher::KeyringRefresher(std::shared_ptr<KeyringCommand> command,
                                   std::chrono::milliseconds interval)
    : command_(std::move(command)),
      thread_(&KeyringRefresher::Run, this, interval) {}

KeyringRefresher::~KeyringRefresher() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  command_->Cancel();
  thread_.join();
}

void KeyringRefresher::RunSoon() {
  const std::scoped_lock lock(mutex_);
  asked_ = true;
  wake_.notify_one();
}

std::optional<absl::Status> KeyringRefresher::TakeOutcome() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(outcome_, std::nullopt);
}

void KeyringRefresher::Run(std::chrono::milliseconds interval) {
  pthread_setname_np(pthread_self(), "isokex-keyring");
  std::unique_lock lock(mutex_);
  for (;;) {
    wake_.wait_for(lock, interval, [this] { return asked_ || stopping_; });
    if (stopping_) return;
    asked_ = false;
    lock.unlock();
    absl::Status outcome = command_->Refresh();
    lock.lock();
    outcome_ = std::move(outcome);
  }
}

}  // namespace isokex
