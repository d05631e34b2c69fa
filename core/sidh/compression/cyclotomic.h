// Elements of Fp2 with norm 1, where pairings take their values. The inverse is
// the conjugate. Costello, Jao, Longa, Naehrig, Renes and Urbanik (2017), 5.1.

#ifndef ISOKEX_CORE_SIDH_COMPRESSION_CYCLOTOMIC_H_
#define ISOKEX_CORE_SIDH_COMPRESSION_CYCLOTOMIC_H_

#include <array>
#include <cstddef>
#include <new>

#include "core/field/fp.h"
#include "core/field/fp2.h"
#include "core/field/inverse.h"
#include "core/field/mask.h"
#include "core/sidh/prime.h"

namespace isokex::sidh {

template <class B>
using Unitary = Fp2<B, 5>;

// Two squares in Fp, since re^2 + im^2 = 1.
template <class B>
Unitary<B> UnitarySquare(const Unitary<B>& a) {
  const Fp2<B> squares = SquareBoth(a.re, a.re + a.im);
  return {Twice(squares.re) - Fp<B, 1>::One(), squares.im - Fp<B, 3>::One()};
}

// One square and two products in Fp.
template <class B, int kA>
Fp2<B> UnitaryCube(const Fp2<B, kA>& a) {
  const auto one = Fp<B, 1>::One();
  const auto four_re_re_less_one = Square(Twice(a.re)) - one;
  return MulBoth(a.re, a.im, four_re_re_less_one - Twice(one),
                 four_re_re_less_one);
}

// a^(kEll^count).
template <int kEll, class B>
Unitary<B> UnitaryPower(Unitary<B> a, int count) {
  const auto once = [](const auto& value) {
    if constexpr (kEll == 2) {
      return UnitarySquare<B>(value);
    } else {
      return UnitaryCube(value);
    }
  };
  // Each result is built in the place of the one before last, since assigning
  // it would copy it.
  for (; count >= 2; count -= 2) {
    const auto half_way = once(a);
    new (&a) Unitary<B>(once(half_way));
  }
  return count == 1 ? once(a) : a;
}

template <class B, int kA>
Fp2<B, kA + 1> ConjugateIf(Mask<B> mask, const Fp2<B, kA>& a) {
  return {a.re, Select<B::kLanes, Fp<B, kA + 1>>(mask, -a.im, a.im)};
}

// Each value to the power (p^2 - 1) / kEll^e, with one inversion for all.
template <int kEll, class B, size_t N>
std::array<Unitary<B>, N> FinalExponentiation(
    const std::array<Fp2<B>, N>& values) {
  constexpr int kOther = OtherEll(kEll);
  std::array<Fp2<B>, N> inverse = values, scratch;
  InvertAll<Fp2<B>>(inverse, scratch);
  std::array<Unitary<B>, N> out;
  for (size_t i = 0; i < N; ++i) {
    out[i] = UnitaryPower<kOther, B>(Conjugate(values[i]) * inverse[i],
                                     B::Prime::Exponent(kOther));
  }
  return out;
}

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_COMPRESSION_CYCLOTOMIC_H_
