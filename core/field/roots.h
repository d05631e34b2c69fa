// This file takes square roots in Fp and Fp2, in constant time, for p = 3 mod
// 4.

#ifndef ISOKEX_CORE_FIELD_ROOTS_H_
#define ISOKEX_CORE_FIELD_ROOTS_H_

#include "core/base/words.h"
#include "core/field/fp.h"
#include "core/field/fp2.h"
#include "core/field/mask.h"
#include "core/field/power.h"

namespace isokex {

// Returns a^((p - 3) / 4), which is the inverse of a square root of a, or of
// -a.
template <class B>
Fp<B> InverseRoot(const Fp<B>& a) {
  static_assert(B::Prime::kValue[0] % 4 == 3, "square roots need p = 3 mod 4");
  return RaiseTo<ShiftRight(B::Prime::kValue, 2)>(a);
}

// Returns one of the roots of a, or of -a if a is no square.
template <class B>
Fp<B> SquareRoot(const Fp<B>& a) {
  return a * InverseRoot(a);
}

// Returns one of the roots of a square, from two roots in Fp (Costello, Jao,
// Longa, Naehrig, Renes and Urbanik, 2017, section 3.1). For a non-square the
// result means nothing.
template <class B>
Fp2<B> SquareRoot(const Fp2<B>& a) {
  const Fp<B> modulus = SquareRoot(Reduce(Norm(a)));
  const auto sum = a.re + modulus;
  const Fp<B> t = OneHalf<B>() * Select(IsZero(sum), a.re - modulus, sum);
  const Fp<B> inverse_root = InverseRoot(t);
  const Fp<B> root = t * inverse_root;
  const Fp<B> partner = OneHalf<B>() * a.im * inverse_root;
  return Select(IsZero(Square(root) - t), Fp2<B>{root, partner},
                Fp2<B>{Reduce(-partner), root});
}

// Returns whether the first non-zero coordinate is odd. Of a and -a, one is.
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
