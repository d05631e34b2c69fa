// A stack for the core, which needs more than a caller's thread may have.

#ifndef ISOKEX_LIBRARY_C_OWN_STACK_H_
#define ISOKEX_LIBRARY_C_OWN_STACK_H_

#include <cstddef>

#include "absl/functional/function_ref.h"

namespace isokex {

// For one thread at a time.
class OwnStack {
 public:
  // Throws std::bad_alloc.
  OwnStack();
  OwnStack(const OwnStack&) = delete;
  OwnStack& operator=(const OwnStack&) = delete;
  ~OwnStack();

  // Runs `work` on it, in this thread. Returns false if memory ran out.
  bool Run(absl::FunctionRef<void()> work);

 private:
  void* memory_;
};

}  // namespace isokex

#endif  // ISOKEX_LIBRARY_C_OWN_STACK_H_
