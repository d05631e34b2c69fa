#include "service/scheduler/computing_thread.h"

#include <cstddef>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/suite.h"

namespace isokex {
namespace {

// This is room for a long pass and a short one within it, for the scheduler's
// own frames, and for gRPC's while a reply is sent.
constexpr size_t kThreadStackBytes =
    (2 * kEngineStackBytes) + (size_t{1} << 20);

}  // namespace

absl::Status ComputingThread::Start(const char* name,
                                    std::function<void()> body) {
  body_ = std::move(body);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kThreadStackBytes);
  pthread_t thread;
  const int error = pthread_create(
      &thread, &attributes,
      [](void* self) -> void* {
        static_cast<ComputingThread*>(self)->body_();
        return nullptr;
      },
      this);
  pthread_attr_destroy(&attributes);
  if (error != 0) {
    return absl::ErrnoToStatus(error,
                               absl::StrCat("cannot start the thread ", name));
  }
  pthread_setname_np(thread, name);
  thread_ = thread;
  return absl::OkStatus();
}

void ComputingThread::Join() {
  if (thread_) pthread_join(*std::exchange(thread_, std::nullopt), nullptr);
}

}  // namespace isokex
