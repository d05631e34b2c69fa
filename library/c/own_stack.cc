#include "library/c/own_stack.h"

#include <sys/mman.h>
#include <ucontext.h>

#include <new>

#include "core/base/bytes.h"
#include "core/suite.h"

namespace isokex {
namespace {

// The rest is for OpenSSL's start and for the caller's signal handlers.
constexpr size_t kStackBytes = 2 * kEngineStackBytes;
constexpr size_t kGuardBytes = size_t{64} << 10;

struct StackCall {
  absl::FunctionRef<void()> work;
  bool finished = false;
};

// makecontext passes nothing but ints.
thread_local StackCall* starting = nullptr;

void Enter() {
  StackCall& call = *starting;
  // An exception could not leave this stack.
  try {
    call.work();
    call.finished = true;
  } catch (const std::bad_alloc&) {
    WipeStack(kEngineStackBytes);
  }
}

}  // namespace

OwnStack::OwnStack()
    : memory_(mmap(nullptr, kStackBytes, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0)) {
  if (memory_ == MAP_FAILED) throw std::bad_alloc();
  mprotect(memory_, kGuardBytes, PROT_NONE);
}

OwnStack::~OwnStack() { munmap(memory_, kStackBytes); }

bool OwnStack::Run(absl::FunctionRef<void()> work) {
  StackCall call = {work};
  ucontext_t caller, own;
  getcontext(&own);
  own.uc_stack = {.ss_sp = memory_, .ss_flags = 0, .ss_size = kStackBytes};
  own.uc_link = &caller;
  makecontext(&own, Enter, 0);
  starting = &call;
  swapcontext(&caller, &own);
  starting = nullptr;
  return call.finished;
}

}  // namespace isokex
