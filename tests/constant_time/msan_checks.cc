#include "tests/constant_time/msan_checks.h"

#include <sanitizer/allocator_interface.h>
#include <sanitizer/msan_interface.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <functional>

#include "core/base/secret.h"

namespace isokex {

// These replace the core's, which do nothing.
void MarkSecret(ByteView bytes) { __msan_poison(bytes.data(), bytes.size()); }
void MarkPublic(ByteView bytes) { __msan_unpoison(bytes.data(), bytes.size()); }

void Require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "failed: %s\n", what);
  std::exit(1);
}

static bool IsCaught(const std::function<void()>& leak) {
  const pid_t child = fork();
  if (child == 0) {
    close(STDERR_FILENO);
    leak();
    _exit(0);
  }
  int status = 0;
  return waitpid(child, &status, 0) == child && status != 0;
}

void CheckPlantedLeaks(uint64_t secret) {
  static volatile uint8_t table[256];
  Require(!IsCaught([&] { table[0] = secret; }), "storing a secret is allowed");
  Require(IsCaught([&] {
            if (secret % 2 == 0) table[0] = 1;
          }),
          "a planted branch is caught");
  Require(IsCaught([&] { table[0] = table[secret % 256]; }),
          "a planted index is caught");
}

void TreatFreshMemoryAsPublic() {
  __sanitizer_install_malloc_and_free_hooks(
      __msan_unpoison, [](const volatile void* /*freed*/) {});
}

}  // namespace isokex
