#ifndef ISOKEX_SERVICE_TELEMETRY_TOKEN_BUCKET_H_
#define ISOKEX_SERVICE_TELEMETRY_TOKEN_BUCKET_H_

#include <algorithm>
#include <chrono>
#include <mutex>

namespace isokex {

// Allows a burst of events, and after it a steady rate. It is thread-safe.
class TokenBucket {
 public:
  TokenBucket(double per_second, double burst)
      : per_second_(per_second), burst_(burst) {}

  bool TryTake() {
    const std::scoped_lock lock(mutex_);
    const auto now = std::chrono::steady_clock::now();
    const std::chrono::duration<double> elapsed = now - refilled_;
    refilled_ = now;
    tokens_ = std::min(burst_, tokens_ + (elapsed.count() * per_second_));
    if (tokens_ < 1) return false;
    tokens_ -= 1;
    return true;
  }

 private:
  const double per_second_;
  const double burst_;
  std::mutex mutex_;  // It guards what follows.
  double tokens_ = burst_;
  std::chrono::steady_clock::time_point refilled_;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TELEMETRY_TOKEN_BUCKET_H_
