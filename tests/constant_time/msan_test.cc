// Under MemorySanitizer, secrets count as uninitialised memory, so that any
// branch or address that depends on one stops the program. It calls each method
// of Arithmetic that takes a secret, on each parameter set of ISOKEX_PRIME. The
// code above that border is the same for all back ends, and is left to
// Valgrind.

#include <sanitizer/msan_interface.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/base/secret.h"
#include ISOKEX_PRIME_HEADER
#include "core/field/avx512/vector_backend.h"
#include "core/field/fma/fma_backend.h"
#include "core/field/packed/packed_backend.h"
#include "core/field/portable/portable.h"
#include "core/sidh/lanes/arithmetic_on.h"
#include "core/sidh/parameter_set.h"
#include "tests/constant_time/msan_checks.h"

namespace isokex {

namespace sidh {
namespace {

using Prime = ISOKEX_PRIME;
using Tested = ISOKEX_BACKEND<Prime>;

template <size_t N>
Words<N> Secret(Words<N> value) {
  MarkSecret({reinterpret_cast<const uint8_t*>(&value), sizeof value});
  return value;
}

// Or else the marks were lost on the way, and nothing was checked.
template <class T>
void RequireSecret(const T& value) {
  Require(__msan_test_shadow(&value, sizeof value) == 0,
          "the result is still marked");
}

class Side {
 public:
  Side(const Arithmetic& arithmetic, const ParameterSet& set, int ell)
      : arithmetic_(arithmetic),
        context_{set, ell, workspace_},
        secrets_(arithmetic.lanes()) {
    for (size_t lane = 0; lane < arithmetic.lanes(); ++lane) {
      const ScalarWords bits =
          PowerOf<6>(2 * ell + 1, 200 + static_cast<int>(lane));
      // A multiple of ell, as the 2016 parameters demand.
      secrets_[lane] =
          Secret(MulWords(LowBits(bits, set.Secrets(ell).bits - 3), ell));
    }
  }

  // Fully checked keys bring the powers for another ladder.
  Lanes<PlainKey> Generate(Checks checks) {
    Lanes<TripleWords> points = arithmetic_.Generate(context_, secrets_);
    for (TripleWords& x : points) {
      RequireSecret(x[0].re);
      x = Declassify(x);  // It is the public key.
    }
    const auto judged =
        arithmetic_.Check(context_, checks, points,
                          Lanes<Challenge>(points.size(), {{{5}, {7}}}));
    return CollectLanes(points.size(),
                        [&](int lane) { return judged[lane].key; });
  }

  Lanes<CompressedKey> GenerateCompressed(Scale scale, bool logs_on_the_fly) {
    context_.logs_on_the_fly = logs_on_the_fly;
    const auto own = arithmetic_.GenerateCompressed(context_, scale, secrets_);
    if (context_.set.edition.compresses) RequireSecret(own[0].kernel_x.re);
    return CollectLanes(own.size(),
                        [&](int lane) { return own[lane].compressed.key; });
  }

  template <class Key>
  std::vector<FpWords> Agree(const Lanes<Key>& peers) {
    std::vector<FpWords> real_parts;
    for (const Fp2Words& j : arithmetic_.Agree(context_, secrets_, peers)) {
      RequireSecret(j.re);
      real_parts.push_back(Declassify(j.re));
    }
    return real_parts;
  }

  // As SIKE's encapsulation does. This side must be Alice.
  std::vector<FpWords> GenerateAndAgree(const Lanes<PlainKey>& peers) {
    std::vector<FpWords> real_parts;
    for (const KeyAndSharedJ& result :
         arithmetic_.GenerateAndAgree(context_, secrets_, peers)) {
      RequireSecret(result.key[0].re);
      RequireSecret(result.j.re);
      real_parts.push_back(Declassify(result.j.re));
    }
    return real_parts;
  }

  // As SIKE's decapsulation does, on behalf of this side as the sender.
  Lanes<ClearedKey> ClearAndRepeat(const Lanes<CompressedKey>& own) {
    const auto judged = arithmetic_.CheckAndClear(
        context_, own, Lanes<Challenge>(own.size(), {{{5}, {7}}}));
    auto keys =
        CollectLanes(own.size(), [&](int lane) { return judged[lane].key; });
    const uint64_t match = arithmetic_.Match(context_, secrets_, keys)[0];
    RequireSecret(match);
    Require(Declassify(match) == 1, "the key is repeated");
    return keys;
  }

  // Returns a word of its result, still marked.
  uint64_t RunBigMontsLadder() {
    const FpWords multiplier =
        Secret(LowBits(PowerOf<12>(7, 300), Prime::kBits));
    const FpWords x = arithmetic_.MultiplyOverFp(
        624450, Lanes<FpWords>(secrets_.size(), multiplier),
        Lanes<FpWords>(secrets_.size(), {3}))[0];
    RequireSecret(x);
    return x[0];
  }

 private:
  const Arithmetic& arithmetic_;
  Workspace workspace_;
  Context context_;
  Lanes<ScalarWords> secrets_;
};

// Without its pointers into the rest of the core, which is not linked here.
consteval ParameterSet Detached(ParameterSet set) {
  set.instances = {set.instances.e2, set.instances.e3};
  set.edition.format = nullptr;
  return set;
}

template <class Parts, const ParameterSet& kOriginal>
void CheckSet() {
  static constexpr ParameterSet kSet = Detached(kOriginal);
  const ArithmeticOn<Parts, Tested> arithmetic;
  Side alice(arithmetic, kSet, 2), bob(arithmetic, kSet, 3);
  if (!kSet.edition.compresses) {
    for (const Checks checks : {Checks::kCheap, Checks::kFull}) {
      Require(alice.Agree(bob.Generate(checks)) ==
                  bob.Agree(alice.Generate(checks)),
              "both sides agree");
    }
    const Lanes<PlainKey> bobs = bob.Generate(Checks::kCheap);
    Require(alice.GenerateAndAgree(bobs) == alice.Agree(bobs),
            "an encapsulation agrees too");
  }
  if (kSet.edition.compresses || std::is_same_v<Parts, PartsOf2016>) {
    // As SIKE uses them.
    const auto sent = bob.GenerateCompressed(Scale::kTrueUpToSign, true);
    const auto shared =
        bob.Agree(alice.GenerateCompressed(Scale::kFirstUnitIsOne, false));
    Require(alice.Agree(sent) == shared, "both sides agree on compressed keys");
    if (kSet.edition.compresses) {
      Require(alice.Agree(bob.ClearAndRepeat(sent)) == shared,
              "both sides agree on a ciphertext");
    }
  }
  CheckPlantedLeaks(alice.RunBigMontsLadder());
  std::printf("checked a set of %s\n", kSet.prime_name.data());
}

template <const ParameterSet&... kSets>
void CheckSikesSets() {
  (CheckSet<SikeParts, kSets>(), ...);
}

}  // namespace
}  // namespace sidh
}  // namespace isokex

int main() {
  using namespace isokex::sidh;  // NOLINT(google-build-using-namespace)
  isokex::TreatFreshMemoryAsPublic();
  CheckSikesSets<ISOKEX_SETS>();
#ifdef ISOKEX_2016
  CheckSet<PartsOf2016, kP751Of2016>();
#endif
}
