// This file defines SIDH's primes p = 2^e2 * 3^e3 - 1, and integers wide enough
// for all of them.
//
// Throughout this family, `ell` is 2 or 3. Alice's secret isogeny has degree
// 2^e2 and Bob's 3^e3, and each public key holds points of the other's torsion.

#ifndef ISOKEX_CORE_SIDH_PRIME_H_
#define ISOKEX_CORE_SIDH_PRIME_H_

#include <array>
#include <cstddef>

#include "core/base/words.h"
#include "core/field/fp2.h"
#include "core/field/prime.h"

namespace isokex::sidh {

// Code that is compiled once for all primes uses these sizes.
inline constexpr size_t kScalarWords = 6;
inline constexpr size_t kFpWords = 2 * kScalarWords;
using ScalarWords = Words<kScalarWords>;
using FpWords = Words<kFpWords>;
using Fp2Words = IntegerPair<kFpWords>;
// These are x(P), x(Q) and x(P - Q).
using TripleWords = std::array<Fp2Words, 3>;

constexpr FpWords PrimeValue(int e2, int e3) {
  FpWords p = MulWords(PowerOf<kFpWords>(2, e2), PowerOf<kFpWords>(3, e3));
  SubWords(p, p, FpWords{1});
  return p;
}

template <int kTwos, int kThrees>
struct SidhPrime : OddPrime<PrimeValue(kTwos, kThrees)> {
  static constexpr int kE2 = kTwos;
  static constexpr int kE3 = kThrees;
  // 3 is below 2^1.585, and a sum of scalars takes two bits more than they do.
  static_assert(kE2 + 2 <= 64 * kScalarWords &&
                    kE3 * 1585 / 1000 + 3 <= 64 * kScalarWords,
                "raise kScalarWords for this prime");

  // Returns the exponent of ell in p + 1.
  static constexpr int Exponent(int ell) { return ell == 2 ? kE2 : kE3; }
};

// Returns 3 for 2, and 2 for 3.
constexpr int OtherEll(int ell) { return 5 - ell; }

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_PRIME_H_
