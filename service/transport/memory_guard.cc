#include "service/transport/memory_guard.h"

#include <malloc.h>
#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "absl/time/time.h"
#include "service/telemetry/process_metrics.h"

namespace isokex {
namespace {

// The next measurement comes before requests at this rate, about the most that
// loopback delivers, could reach the first mark.
constexpr double kBytesPerSecond = 2e9;
constexpr absl::Duration kShortestPause = absl::Milliseconds(5);
// Counting the connections and trimming the heap are costly, so they are rare.
constexpr std::chrono::seconds kMemoryReviewInterval(1);

size_t Excess(size_t bytes, size_t over) {
  return bytes - std::min(bytes, over);
}

}  // namespace

MemoryGuard::MemoryGuard(Marks marks, std::function<void(bool)> set_exhausted)
    : marks_(marks), set_exhausted_(std::move(set_exhausted)) {}

MemoryGuard::~MemoryGuard() {
  stopped_.Notify();
  thread_.join();
}

void MemoryGuard::Watch() {
  pthread_setname_np(pthread_self(), "isokex-memory");
  std::chrono::steady_clock::time_point next_review;
  size_t for_connections = 0;
  absl::Duration pause;
  while (!stopped_.WaitForNotificationWithTimeout(pause)) {
    const size_t resident = ResidentBytes();
    const auto now = std::chrono::steady_clock::now();
    const bool review =
        resident >= std::min(marks_.is_short, marks_.limit / 2) &&
        now >= next_review;
    if (review) {
      next_review = now + kMemoryReviewInterval;
      for_connections = OpenFiles() * kConnectionBytes;
    }
    const size_t first_mark =
        std::min(marks_.is_short + for_connections, marks_.limit / 2);
    const size_t second_mark =
        std::min(marks_.is_exhausted + for_connections, marks_.limit / 4 * 3);
    is_short_ = resident >= first_mark;
    set_exhausted_(resident >= second_mark);
    // Freed memory stays resident, and would make a shortage last for ever.
    if (review && is_short_) malloc_trim(0);
    pause =
        std::max(kShortestPause,
                 absl::Seconds(Excess(first_mark, resident) / kBytesPerSecond));
  }
}

}  // namespace isokex
