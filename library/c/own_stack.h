// A stack for the core, which needs more than a caller's thread may have. Work
// on it can be suspended, so that a long batch returns to its caller in
// between.

#ifndef ISOKEX_LIBRARY_C_OWN_STACK_H_
#define ISOKEX_LIBRARY_C_OWN_STACK_H_

#include <ucontext.h>

#include <cstddef>
#include <functional>

namespace isokex {

// Only the thread that has started some work may resume it.
class OwnStack {
 public:
  enum class State { kFinished, kSuspended, kOutOfMemory };

  // This throws std::bad_alloc if there is no room for the stack.
  OwnStack();
  OwnStack(const OwnStack&) = delete;
  OwnStack& operator=(const OwnStack&) = delete;
  ~OwnStack();

  // Runs `work` on this stack, until it returns or calls Suspend.
  State Start(std::function<void()> work);
  // Goes on with work that was suspended.
  State Resume();
  // The work calls this to make Start or Resume return.
  void Suspend();

 private:
  static void Enter();

  void* memory_;
  std::function<void()> work_;
  State state_ = State::kFinished;
  ucontext_t own_;
  ucontext_t caller_;
  // AddressSanitizer must be told where the caller's stack lies.
  const void* caller_stack_ = nullptr;
  size_t caller_stack_bytes_ = 0;
};

}  // namespace isokex

#endif  // ISOKEX_LIBRARY_C_OWN_STACK_H_
