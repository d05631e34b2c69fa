// Squares and square roots in Fp2.

#ifndef ISOKEX_CORE_FIELD_ROOTS_H_
#define ISOKEX_CORE_FIELD_ROOTS_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "core/base/words.h"
#include "core/field/fp.h"
#include "core/field/fp2.h"
#include "core/field/mask.h"

namespace isokex {

// Whether a, which is below the prime p, is a square; zero is. The binary
// algorithm for the Jacobi symbol.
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
      negated ^= (a[0] & p[0]) >> 1;  // Reciprocity.
      std::swap(a, p);
    }
    SubWords(a, a, p);
  }
  return negated % 2 == 0;
}

// Only the wanted lanes are examined; the others answer false.
template <class B, int kA>
Mask<B> IsSquareVartime(const Fp2<B, kA>& a, Mask<B> wanted = Mask<B>::Full()) {
  using P = typename B::Prime;
  const PerLane<B, FpWords> norm = ToWords(Norm(a));
  return Mask<B>::From([&](int lane) {
    return wanted[lane] &&
           IsSquareVartime(Resize<P::kWords>(norm[lane]), P::kValue);
  });
}

// a^((p - 3) / 4): the inverse of a square root of a, or of -a. Sliding windows
// over the public exponent.
template <class B>
Fp<B> InverseRoot(const Fp<B>& a) {
  constexpr auto kExponent = ShiftRight(B::Prime::kValue, 2);
  constexpr int kWindow = 5;
  std::array<Fp<B>, 1 << (kWindow - 1)> odd_powers;
  odd_powers[0] = a;
  const Fp<B> square = Square(a);
  for (size_t i = 1; i < odd_powers.size(); ++i)
    odd_powers[i] = odd_powers[i - 1] * square;

  Fp<B> power = Fp<B>::One();
  for (int left = B::Prime::kBits - 2; left > 0;) {
    int width = BitsAt(kExponent, left - 1, 1) ? std::min(kWindow, left) : 1;
    while (width > 1 && !BitsAt(kExponent, left - width, 1)) --width;
    left -= width;
    for (int i = 0; i < width; ++i) power = Square(power);
    if (const uint64_t digit = BitsAt(kExponent, left, width)) {
      power = power * odd_powers[digit / 2];
    }
  }
  return power;
}

// One of the roots of a square, from two roots in Fp (Costello, Jao, Longa,
// Naehrig, Renes and Urbanik, 2017, section 3.1). Anything for a non-square.
template <class B>
Fp2<B> SquareRoot(const Fp2<B>& a) {
  const Fp<B> norm = Reduce(Norm(a));
  const Fp<B> modulus = norm * InverseRoot(norm);
  const auto sum = a.re + modulus;
  const Fp<B> t = OneHalf<B>() * Select(IsZero(sum), a.re - modulus, sum);
  const Fp<B> inverse_root = InverseRoot(t);
  const Fp<B> root = t * inverse_root;
  const Fp<B> partner = OneHalf<B>() * a.im * inverse_root;
  return Select(IsZero(Square(root) - t), Fp2<B>{root, partner},
                Fp2<B>{Reduce(-partner), root});
}

// Whether the first non-zero coordinate is odd. Of a and -a, one is.
template <class B>
Mask<B> IsNegative(const Fp2<B>& a) {
  return IsOdd(a.re) | (IsZero(a.re) & IsOdd(a.im));
}

template <class B>
Fp2<B> NegateIf(Mask<B> mask, const Fp2<B>& a) {
  return Select(mask, Reduce(-a), a);
}

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_ROOTS_H_
