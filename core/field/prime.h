// The primes p = 2^e2 * 3^e3 - 1, and what follows from their two exponents.

#ifndef ISOKEX_CORE_FIELD_PRIME_H_
#define ISOKEX_CORE_FIELD_PRIME_H_

#include <cstddef>

#include "core/base/words.h"
#include "core/field/bounds.h"

namespace isokex {

// Wide enough for any prime here, for code that is compiled once for all.
using FpWords = Words<12>;
using ScalarWords = Words<6>;
struct Fp2Words {
  FpWords re;
  FpWords im;
};

constexpr FpWords PrimeValue(int e2, int e3) {
  FpWords p = MulWords(PowerOf<12>(2, e2), PowerOf<12>(3, e3));
  SubWords(p, p, FpWords{1});
  return p;
}

template <int kTwos, int kThrees>
struct SidhPrime {
  static constexpr int kE2 = kTwos;
  static constexpr int kE3 = kThrees;
  static constexpr int kBits = BitLengthVartime(PrimeValue(kE2, kE3));
  // Any Montgomery radix R of at least this many bits exceeds kHeadroom * p.
  static constexpr int kRadixBits =
      BitLengthVartime(MulWords(PrimeValue(kE2, kE3), kHeadroom));
  static constexpr size_t kWords = (kRadixBits + 63) / 64;
  using Integer = Words<kWords>;
  static constexpr Integer kValue = Resize<kWords>(PrimeValue(kE2, kE3));

  // The exponent of ell, which is 2 or 3, in p + 1.
  static constexpr int Exponent(int ell) { return ell == 2 ? kE2 : kE3; }
};

using P434 = SidhPrime<216, 137>;
using P503 = SidhPrime<250, 159>;
using P610 = SidhPrime<305, 192>;
using P751 = SidhPrime<372, 239>;

// 3 for 2, and 2 for 3.
constexpr int OtherEll(int ell) { return 5 - ell; }

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_PRIME_H_
