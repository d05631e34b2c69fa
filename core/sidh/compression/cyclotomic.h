// This file computes with the elements of Fp2 with norm 1, where pairings take
// their values. The inverse is the conjugate. See Costello, Jao, Longa,
// Naehrig, Renes and Urbanik (2017), 5.1.

#ifndef ISOKEX_CORE_SIDH_COMPRESSION_CYCLOTOMIC_H_
#define ISOKEX_CORE_SIDH_COMPRESSION_CYCLOTOMIC_H_

#include <array>
#include <cstddef>
#include <new>

#include "core/field/backend.h"
#include "core/field/fp.h"
#include "core/field/fp2.h"
#include "core/field/inverse.h"
#include "core/field/mask.h"
#include "core/sidh/prime.h"

namespace isokex::sidh {

template <class B>
using Unitary = Fp2<B, 5>;

// It costs two squares in Fp, since re^2 + im^2 = 1.
template <class B>
Unitary<B> UnitarySquare(const Unitary<B>& a) {
  const Fp2<B> squares = SquareBoth(a.re, a.re + a.im);
  return {Twice(squares.re) - Fp<B, 1>::One(), squares.im - Fp<B, 3>::One()};
}

// It costs one square and two products in Fp.
template <class B, int kA>
Fp2<B> UnitaryCube(const Fp2<B, kA>& a) {
  const auto one = Fp<B, 1>::One();
  const auto four_re_re_less_one = Square(Twice(a.re)) - one;
  return MulBoth(a.re, a.im, four_re_re_less_one - Twice(one),
                 four_re_re_less_one);
}

// Returns a^(kEll^count).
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

// Raises each value to the power (p^2 - 1) / kEll^e, with one inversion for
// all.
template <int kEll, class B, size_t N>
std::array<Unitary<B>, N> FinalExponentiation(
    const std::array<Fp2<B>, N>& values) {
  constexpr int kOther = OtherEll(kEll);
  std::array<Fp2<B>, N> inverse = values, scratch;
  InvertAll<Fp2<B>>(inverse, scratch);
  std::array<Unitary<B>, N> out;
  for (size_t i = 0; i < N; ++i) out[i] = Conjugate(values[i]) * inverse[i];
  constexpr int kCount = B::Prime::Exponent(kOther);
  if constexpr (HasSpareLanes<B> && N > 2) {
    using Wide = typename B::Wide;
    const auto powers = ToWords(UnitaryPower<kOther, Wide>(
        Fp2From<Wide>([&](size_t lane) { return ToWords(out[lane % N])[0]; }),
        kCount));
    for (size_t i = 0; i < N; ++i) out[i] = Constant2<B>(powers[i]);
  } else {
    for (Unitary<B>& value : out)
      value = UnitaryPower<kOther, B>(value, kCount);
  }
  return out;
}

// A trace is twice the real part of a unitary element. Those of its powers
// follow from it alone, with about half the products.
template <class B>
using UnitaryTrace = Fp<B, 2 * kReduced>;

// Makes each the trace of the power 3^e3 * 2^squarings.
template <class B, size_t N>
void RaiseTraces(std::array<UnitaryTrace<B>, N>& traces, int squarings) {
  if constexpr (HasSpareLanes<B>) {
    using Wide = typename B::Wide;
    PerLane<Wide, IntegerOf<B>> words{};
    for (size_t i = 0; i < N; ++i) words[i] = ToWords(traces[i])[0];
    std::array<UnitaryTrace<Wide>, 1> all = {FromWords<Wide>(words)};
    RaiseTraces<Wide>(all, squarings);
    words = ToWords(all[0]);
    for (size_t i = 0; i < N; ++i) traces[i] = FromWords<B>({words[i]});
  } else {
    const Fp<B> two = Constant<B>({2}), three = Constant<B>({3});
    for (int step = 0; step < B::Prime::kE3; ++step) {
      for (UnitaryTrace<B>& t : traces) t = t * (Square(t) - three);
    }
    for (int step = 0; step < squarings; ++step) {
      for (UnitaryTrace<B>& t : traces) t = Square(t) - two;
    }
  }
}

// Returns the trace of each value to the power (p - 1) * 3^e3 * 2^squarings.
template <class B, size_t N>
std::array<UnitaryTrace<B>, N> TracesOfFinalExponentiation(
    const std::array<Fp2<B>, N>& values, int squarings) {
  std::array<Fp<B>, N> inverse, scratch;
  for (size_t i = 0; i < N; ++i) inverse[i] = Reduce(Norm(values[i]));
  InvertAll<Fp<B>>(inverse, scratch);
  std::array<UnitaryTrace<B>, N> traces;
  for (size_t i = 0; i < N; ++i)
    traces[i] = Twice(Square(values[i]).re) * inverse[i];
  RaiseTraces<B>(traces, squarings);
  return traces;
}

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_COMPRESSION_CYCLOTOMIC_H_
