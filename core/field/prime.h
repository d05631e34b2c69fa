// OddPrime is the type that names a field's prime, with what follows from its
// value.

#ifndef ISOKEX_CORE_FIELD_PRIME_H_
#define ISOKEX_CORE_FIELD_PRIME_H_

#include <cstddef>
#include <cstdint>

#include "core/base/words.h"
#include "core/field/bounds.h"

namespace isokex {

inline constexpr int kMaxPrimeBits = 2048;

// Returns the n of Fp2 = Fp(i) with i^2 = n. That is -1 where that is no
// square, which is for p = 3 mod 4, and otherwise the least positive
// non-square.
template <size_t N>
consteval int NonResidueOf(const Words<N>& p) {
  if (p[0] % 4 == 3) return -1;
  if (p[0] % 8 == 5) return 2;
  // By reciprocity, it is the first odd n modulo which p is no square.
  for (uint64_t n = 3;; n += 2) {
    DoubleWord residue = 0;
    for (size_t i = N; i-- > 0;) residue = (residue << 64 | p[i]) % n;
    bool square = false;
    for (uint64_t root = 0; root < n; ++root)
      square = square || root * root % n == residue;
    if (!square) return static_cast<int>(n);
  }
}

// kPrime is a Words. bounds.h explains the headroom.
template <auto kPrime, int kWantedHeadroom = kHeadroomForFp2>
struct OddPrime {
  static constexpr int kBits = BitLengthVartime(kPrime);
  static_assert(kPrime[0] % 2 == 1 && kBits > 1, "the prime must be odd");
  static_assert(kBits <= kMaxPrimeBits, "the prime is too long");

  // An integer modulo p takes this many words, with at least one bit to spare.
  static constexpr size_t kWords = kBits / 64 + 1;
  using Integer = Words<kWords>;
  static constexpr Integer kValue = Resize<kWords>(kPrime);

  static constexpr Words<kWords + 1> Multiple(uint64_t k) {
    return MulWords(Resize<kWords + 1>(kValue), k);
  }

  static constexpr int kHeadroom = kWantedHeadroom;
  static_assert(kHeadroom >= kHeadroomForFp);
  // A Montgomery radix of this many bits has the headroom, and one p more.
  static constexpr int kRadixBits =
      BitLengthVartime(MulWords(Resize<kWords + 1>(kValue), kHeadroom + 1));

  static constexpr int kNonResidue = NonResidueOf(kValue);
};

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_PRIME_H_
