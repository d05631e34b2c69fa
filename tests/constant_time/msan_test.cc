// Under MemorySanitizer, secrets count as uninitialised memory, so that any
// branch or address that depends on one stops the program. It drives Arithmetic
// itself, because the libraries above that are not instrumented.

#include <sanitizer/msan_interface.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <vector>

#include "core/base/secret.h"
#include "core/field/prime.h"
#include "core/field/vector_backend.h"
#include "core/schemes/arithmetic_on.h"
#include "core/schemes/parameter_set.h"
#include "tests/core/support/emulated_instructions.h"

namespace isokex {

// These replace the core's, which do nothing.
void MarkSecret(ByteView bytes) { __msan_poison(bytes.data(), bytes.size()); }
void MarkPublic(ByteView bytes) { __msan_unpoison(bytes.data(), bytes.size()); }

namespace {

using Backend = ISOKEX_BACKEND<P434>;

void Require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "failed: %s\n", what);
  std::exit(1);
}

struct Party {
  explicit Party(uint64_t seed) : lanes(Backend::kLanes) {
    for (Lane& lane : lanes) {
      lane.secret = LowBits(
          PowerOf<6>(seed, 200 + static_cast<int>(pointers.size())), P434::kE2);
      MarkSecret(
          {reinterpret_cast<const uint8_t*>(&lane.secret), sizeof lane.secret});
      pointers.push_back(&lane);
    }
  }

  std::vector<Lane> lanes;
  std::vector<Lane*> pointers;
};

// Returns a shared secret, still marked.
uint64_t Exchange(bool compressed) {
  const ArithmeticOn<Backend> arithmetic;
  Workspace workspace;
  Party parties[] = {Party(5), Party(7)};
  for (const int ell : {2, 3}) {
    const Context context = {kP434, ell, workspace,
                             /*logs_on_the_fly=*/ell == 3};
    Party& party = parties[ell - 2];
    arithmetic.Kernel(context, party.pointers);
    if (compressed) {
      arithmetic.GenerateCompressed(
          context, ell == 2 ? Scale::kFirstUnitIsOne : Scale::kTrueUpToSign,
          party.pointers);
    } else {
      arithmetic.Generate(context, party.pointers);
      for (Lane& lane : party.lanes)
        lane.key.x = Declassify(lane.key.x);  // It is the public key.
      arithmetic.Check(context, Checks::kCheap, party.pointers);
    }
  }
  for (int i = 0; i < Backend::kLanes; ++i)
    std::swap(parties[0].lanes[i].key, parties[1].lanes[i].key);
  for (const int ell : {2, 3})
    arithmetic.Agree({kP434, ell, workspace}, parties[ell - 2].pointers);
  for (int i = 0; i < Backend::kLanes; ++i) {
    const FpWords& first = parties[0].lanes[i].value.re;
    Require(__msan_test_shadow(&first, sizeof first) == 0,
            "the secret is still marked");
    Require(Declassify(first) == Declassify(parties[1].lanes[i].value.re),
            "both sides agree");
  }

  // BigMont's ladder, here on a curve over the smaller prime.
  for (Lane& lane : parties[1].lanes) {
    lane.long_secret = Resize<12>(lane.secret);
    lane.value.re = {3};
  }
  arithmetic.MultiplyOverFp(624450, P434::kBits, parties[1].pointers);
  return parties[0].lanes[0].value.re[0];
}

bool IsCaught(const std::function<void()>& leak) {
  const pid_t child = fork();
  if (child == 0) {
    close(STDERR_FILENO);
    leak();
    _exit(0);
  }
  int status = 0;
  return waitpid(child, &status, 0) == child && status != 0;
}

void Check() {
  Exchange(/*compressed=*/true);
  const uint64_t secret = Exchange(/*compressed=*/false);
  static volatile uint8_t table[256];
  Require(!IsCaught([&] { table[0] = secret; }), "storing a secret is allowed");
  Require(IsCaught([&] {
            if (secret % 2 == 0) table[0] = 1;
          }),
          "a planted branch is caught");
  Require(IsCaught([&] { table[0] = table[secret % 256]; }),
          "a planted index is caught");
}

}  // namespace
}  // namespace isokex

int main() {
  if (!__builtin_cpu_supports(ISOKEX_NEEDS)) {
    std::puts("skipped: this CPU lacks " ISOKEX_NEEDS);
    return 0;
  }
  isokex::Check();
}
