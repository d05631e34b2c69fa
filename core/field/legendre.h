// This file finds whether an element of Fp or Fp2 is a square. Zero counts as
// one.

#ifndef ISOKEX_CORE_FIELD_LEGENDRE_H_
#define ISOKEX_CORE_FIELD_LEGENDRE_H_

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "core/base/words.h"
#include "core/field/fp.h"
#include "core/field/fp2.h"
#include "core/field/mask.h"
#include "core/field/power.h"

namespace isokex {

// Decides in constant time, by Euler's criterion: a^((p - 1) / 2) is -1 for the
// others.
template <class B, int kA>
Mask<B> IsSquare(const Fp<B, kA>& a) {
  return ~IsZero(RaiseTo<ShiftRight(B::Prime::kValue, 1)>(Reduce(a)) +
                 Fp<B, 1>::One());
}

// An element of Fp2 is a square exactly if its norm is one in Fp.
template <class B, int kA>
Mask<B> IsSquare(const Fp2<B, kA>& a) {
  return IsSquare(Norm(a));
}

// Decides for an integer below the prime p, by the binary algorithm for the
// Jacobi symbol. That is far faster than a power.
template <size_t N>
bool IsSquareVartime(Words<N> a, Words<N> p) {
  uint64_t negated = 0;
  while (!IsZeroBit(a)) {
    const int zeros = std::min(std::countr_zero(a[0]), 62);
    if (zeros > 0) {
      for (size_t i = 0; i < N; ++i) {
        a[i] = a[i] >> zeros | (i + 1 < N ? a[i + 1] << (64 - zeros) : 0);
      }
      negated ^= zeros & (p[0] >> 1 ^ p[0] >> 2);  // (2/p) = -1 for 3, 5 mod 8.
      if (a[0] % 2 == 0) continue;
    }
    if (LessBit(a, p)) {
      negated ^= (a[0] & p[0]) >> 1;  // This is quadratic reciprocity.
      std::swap(a, p);
    }
    SubWords(a, a, p);
  }
  return negated % 2 == 0;
}

// Only the wanted lanes are examined; the others answer false.
template <class B, int kA>
Mask<B> IsSquareVartime(const Fp<B, kA>& a, Mask<B> wanted = Mask<B>::Full()) {
  const PerLane<B, IntegerOf<B>> words = ToWords(a);
  return Mask<B>::From([&](int lane) {
    return wanted[lane] && IsSquareVartime(words[lane], B::Prime::kValue);
  });
}

template <class B, int kA>
Mask<B> IsSquareVartime(const Fp2<B, kA>& a, Mask<B> wanted = Mask<B>::Full()) {
  return IsSquareVartime(Norm(a), wanted);
}

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_LEGENDRE_H_
