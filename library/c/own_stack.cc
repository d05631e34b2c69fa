#include "library/c/own_stack.h"

#include <sys/mman.h>

#include <new>
#include <utility>

#include "core/base/bytes.h"
#include "core/suite.h"

// These two are null unless the program runs under AddressSanitizer.
// NOLINTBEGIN(clang-diagnostic-reserved-identifier)
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** saved,
                                                  const void* bottom,
                                                  size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* saved,
                                                   const void** old_bottom,
                                                   size_t* old_size);
}
// NOLINTEND(clang-diagnostic-reserved-identifier)

namespace isokex {
namespace {

// The rest is for OpenSSL's start and for the caller's signal handlers.
constexpr size_t kStackBytes = 2 * kEngineStackBytes;
constexpr size_t kGuardBytes = size_t{64} << 10;

// makecontext passes nothing but ints.
thread_local OwnStack* starting = nullptr;

void BeforeSwitch(void** saved, const void* stack, size_t size) {
  if (__sanitizer_start_switch_fiber != nullptr)
    __sanitizer_start_switch_fiber(saved, stack, size);
}

void AfterSwitch(void* saved, const void** old_stack, size_t* old_size) {
  if (__sanitizer_finish_switch_fiber != nullptr)
    __sanitizer_finish_switch_fiber(saved, old_stack, old_size);
}

}  // namespace

OwnStack::OwnStack()
    : memory_(mmap(nullptr, kStackBytes, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0)) {
  if (memory_ == MAP_FAILED) throw std::bad_alloc();
  mprotect(memory_, kGuardBytes, PROT_NONE);
}

OwnStack::~OwnStack() { munmap(memory_, kStackBytes); }

OwnStack::State OwnStack::Start(std::function<void()> work) {
  work_ = std::move(work);
  getcontext(&own_);
  own_.uc_stack = {.ss_sp = memory_, .ss_flags = 0, .ss_size = kStackBytes};
  own_.uc_link = &caller_;
  makecontext(&own_, Enter, 0);
  starting = this;
  return Resume();
}

OwnStack::State OwnStack::Resume() {
  void* saved = nullptr;
  BeforeSwitch(&saved, memory_, kStackBytes);
  swapcontext(&caller_, &own_);
  AfterSwitch(saved, nullptr, nullptr);
  // A suspension has left the work's registers there, which may hold secrets.
  if (state_ != State::kSuspended) Wipe(&own_, sizeof(own_));
  return state_;
}

void OwnStack::Suspend() {
  state_ = State::kSuspended;
  void* saved = nullptr;
  BeforeSwitch(&saved, caller_stack_, caller_stack_bytes_);
  swapcontext(&own_, &caller_);
  AfterSwitch(saved, &caller_stack_, &caller_stack_bytes_);
}

// It outlives the sanitizer's record of this stack, which its last line ends.
[[gnu::no_sanitize_address]] void OwnStack::Enter() {
  OwnStack& stack = *std::exchange(starting, nullptr);
  AfterSwitch(nullptr, &stack.caller_stack_, &stack.caller_stack_bytes_);
  // An exception could not leave this stack.
  try {
    stack.work_();
    stack.state_ = State::kFinished;
  } catch (const std::bad_alloc&) {
    WipeStack(kEngineStackBytes);
    stack.state_ = State::kOutOfMemory;
  }
  BeforeSwitch(nullptr, stack.caller_stack_, stack.caller_stack_bytes_);
}

}  // namespace isokex
