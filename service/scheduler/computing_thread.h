// A ComputingThread has enough stack to compute on. That of a std::thread
// depends on the limits that the process was started with.

#ifndef ISOKEX_SERVICE_SCHEDULER_COMPUTING_THREAD_H_
#define ISOKEX_SERVICE_SCHEDULER_COMPUTING_THREAD_H_

#include <pthread.h>

#include <functional>
#include <optional>

#include "absl/status/status.h"

namespace isokex {

class ComputingThread {
 public:
  ComputingThread() = default;
  ComputingThread(const ComputingThread&) = delete;
  ComputingThread& operator=(const ComputingThread&) = delete;
  ~ComputingThread() { Join(); }

  // Call it once. Linux takes a name of at most 15 characters.
  absl::Status Start(const char* name, std::function<void()> body);
  // Waits for the body to return, if it was started.
  void Join();

 private:
  std::function<void()> body_;
  std::optional<pthread_t> thread_;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_SCHEDULER_COMPUTING_THREAD_H_
