// Usage: msan_test [CPU_FEATURE]
//
// Under MemorySanitizer, secrets count as uninitialised memory, so that any
// branch or address that depends on one stops the program. It calls each method
// of Arithmetic that takes a secret, on each parameter set of ISOKEX_PRIME. The
// code above that border is the same for all back ends, and is left to
// Valgrind.

#include <sanitizer/msan_interface.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string_view>
#include <vector>

#include "core/base/secret.h"
#include "core/field/prime.h"
#include "core/field/vector_backend.h"
#include "core/field/word_backend.h"
#include "core/schemes/arithmetic_on.h"
#include "core/schemes/parameter_set.h"

namespace isokex {

// These replace the core's, which do nothing.
void MarkSecret(ByteView bytes) { __msan_poison(bytes.data(), bytes.size()); }
void MarkPublic(ByteView bytes) { __msan_unpoison(bytes.data(), bytes.size()); }

namespace {

using Prime = ISOKEX_PRIME;
using Wide = VectorBackend<Prime, ISOKEX_MULTIPLIER<Avx512Instructions>>;
#ifdef ISOKEX_SPARE_LANES
// MSan cannot follow the assembly, so its twin stands in.
using Tested = ArithmeticOn<Portable<Prime>, Wide>;
#else
using Tested = ArithmeticOn<Wide>;
#endif

void Require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "failed: %s\n", what);
  std::exit(1);
}

template <size_t N>
Words<N> Secret(Words<N> value) {
  MarkSecret({reinterpret_cast<const uint8_t*>(&value), sizeof value});
  return value;
}

// Or else the marks were lost on the way, and nothing was checked.
void RequireSecret(const FpWords& value) {
  Require(__msan_test_shadow(&value, sizeof value) == 0,
          "the result is still marked");
}

class Side {
 public:
  Side(const ParameterSet& set, int ell)
      : context_{set, ell, workspace_}, lanes_(arithmetic_.lanes()) {
    for (Lane& lane : lanes_) {
      const ScalarWords bits =
          PowerOf<6>(2 * ell + 1, 200 + static_cast<int>(pointers_.size()));
      // A multiple of ell, as the 2016 parameters demand.
      lane.secret =
          Secret(MulWords(LowBits(bits, set.SecretBits(ell) - 3), ell));
      pointers_.push_back(&lane);
    }
  }

  void Generate() {
    arithmetic_.Generate(context_, pointers_);
    for (Lane& lane : lanes_) {
      RequireSecret(lane.key.x[0].re);
      lane.key.x = Declassify(lane.key.x);  // It is the public key.
    }
    arithmetic_.Check(context_, Checks::kCheap, pointers_);
  }

  void GenerateCompressed(Scale scale, bool logs_on_the_fly) {
    context_.logs_on_the_fly = logs_on_the_fly;
    if (context_.set.Is2016()) {
      arithmetic_.Compress(context_, pointers_);
      arithmetic_.Check(context_, Checks::kCheap, pointers_);
    } else {
      arithmetic_.GenerateCompressed(context_, scale, pointers_);
      RequireSecret(lanes_[0].value.re);
    }
  }

  void AgreeWith(Side& other) {
    for (size_t i = 0; i < lanes_.size(); ++i)
      std::swap(lanes_[i].key, other.lanes_[i].key);
    for (Side* side : {this, &other})
      arithmetic_.Agree(side->context_, side->pointers_);
    for (size_t i = 0; i < lanes_.size(); ++i) {
      std::swap(lanes_[i].key, other.lanes_[i].key);
      RequireSecret(lanes_[i].value.re);
      Require(Declassify(lanes_[i].value.re) ==
                  Declassify(other.lanes_[i].value.re),
              "both sides agree");
    }
  }

  // Returns a word of its result, still marked.
  uint64_t RunBigMontsLadder() {
    for (Lane& lane : lanes_) {
      lane.long_secret = Secret(LowBits(PowerOf<12>(7, 300), Prime::kBits));
      lane.value.re = {3};
    }
    arithmetic_.MultiplyOverFp(624450, Prime::kBits, pointers_);
    RequireSecret(lanes_[0].value.re);
    return lanes_[0].value.re[0];
  }

 private:
  Tested arithmetic_;
  Workspace workspace_;
  Context context_;
  std::vector<Lane> lanes_;
  std::vector<Lane*> pointers_;
};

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

void Check(const ParameterSet& set) {
  Side alice(set, 2), bob(set, 3);
  if (set.family != Family::kCompressed) {
    alice.Generate();
    bob.Generate();
    alice.AgreeWith(bob);
  }
  if (set.family != Family::kPlain) {
    // As SIKE uses them.
    alice.GenerateCompressed(Scale::kFirstUnitIsOne, false);
    bob.GenerateCompressed(Scale::kTrueUpToSign, true);
    alice.AgreeWith(bob);
  }
  CheckPlantedLeaks(alice.RunBigMontsLadder());
  std::printf("checked %s\n", set.name.data());
}

bool CpuHas(std::string_view feature) {
  if (feature == "avx512f") return __builtin_cpu_supports("avx512f");
  return feature != "avx512ifma" || __builtin_cpu_supports("avx512ifma");
}

}  // namespace
}  // namespace isokex

int main(int argc, char** argv) {
  using namespace isokex;  // NOLINT(google-build-using-namespace)
  if (argc > 1 && !CpuHas(argv[1])) {
    std::printf("skipped: this CPU lacks %s\n", argv[1]);
    return 0;
  }
  for (const ParameterSet* set :
       {&kP434, &kP503, &kP610, &kP751, &kP434Compressed, &kP503Compressed,
        &kP610Compressed, &kP751Compressed, &kP751Of2016}) {
    if (set->e2 == Prime::kE2) Check(*set);
  }
}
