// This file computes in the field Fp2 = Fp(i), where i^2 is the prime's
// kNonResidue. That is -1 for every prime of an isogeny scheme, and the back
// ends multiply for that case.
//
// Throughout the core, costs are written M and S for a product and a square in
// a formula's field, and m and s for those of Fp beneath Fp2.

#ifndef ISOKEX_CORE_FIELD_FP2_H_
#define ISOKEX_CORE_FIELD_FP2_H_

#include <cstddef>
#include <cstdint>

#include "core/base/words.h"
#include "core/field/backend.h"
#include "core/field/bounds.h"
#include "core/field/fp.h"
#include "core/field/mask.h"

namespace isokex {

// This is an element as two integers of N words.
template <size_t N>
struct IntegerPair {
  template <size_t M>
  constexpr IntegerPair<M> Resized() const {
    return {Resize<M>(re), Resize<M>(im)};
  }

  Words<N> re;
  Words<N> im;
};

template <class B>
using PairOf = IntegerPair<B::Prime::kWords>;

template <class B>
struct StoredFp2 {
  typename B::Stored re;
  typename B::Stored im;
};

template <class B, int kBound = kReduced>
struct Fp2 {
  using Backend = B;
  template <int kOther>
  using WithBound = Fp2<B, kOther>;
  using Stored = StoredFp2<B>;

  static Fp2 Broadcast(const Stored& a) {
    return {Fp<B, kBound>::Broadcast(a.re), Fp<B, kBound>::Broadcast(a.im)};
  }
  static Fp2 Zero() { return {Fp<B, kBound>::Zero(), Fp<B, kBound>::Zero()}; }
  static Fp2 One() { return {Fp<B, kBound>::One(), Fp<B, kBound>::Zero()}; }

  template <int kLooser>
    requires(kLooser > kBound)
  operator Fp2<B, kLooser>() const {  // NOLINT(*-explicit-*)
    return {re, im};
  }

  Stored Extract(int lane) const {
    return {re.Extract(lane), im.Extract(lane)};
  }
  void Insert(int lane, const Stored& a) {
    re.Insert(lane, a.re);
    im.Insert(lane, a.im);
  }

  PartsOf<typename B::Limbs> Parts() { return {re.limbs, im.limbs}; }
  PartsOf<const typename B::Limbs> Parts() const {
    return {re.limbs, im.limbs};
  }

  Fp<B, kBound> re;
  Fp<B, kBound> im;
};

template <class B, int kA, int kB>
Fp2<B, kA + kB> operator+(const Fp2<B, kA>& a, const Fp2<B, kB>& b) {
  return {a.re + b.re, a.im + b.im};
}

template <class B, int kA, int kB>
Fp2<B, kA + kB> operator+(const Fp2<B, kA>& a, const Fp<B, kB>& b) {
  return {a.re + b, a.im};
}

template <class B, int kA, int kB>
Fp2<B, kA + kB> operator-(const Fp2<B, kA>& a, const Fp2<B, kB>& b) {
  return {a.re - b.re, a.im - b.im};
}

template <class B, int kA>
Fp2<B, kA + 1> operator-(const Fp2<B, kA>& a) {
  return {-a.re, -a.im};
}

template <class B>
concept AdjoinsRootOfMinusOne = B::Prime::kNonResidue == -1;

// Returns whether B can multiply factors with these bounds.
template <class B>
constexpr bool FitsProduct(int a, int b) {
  return a <= kMaxFactor && b <= kMaxFactor &&
         HeadroomOfProduct(a, b) <= B::Prime::kHeadroom;
}
template <class B>
constexpr bool FitsSquare(int a) {
  return a <= kMaxFactor && HeadroomOfSquare(a) <= B::Prime::kHeadroom;
}

template <AdjoinsRootOfMinusOne B, int kA, int kB>
Fp2<B> operator*(const Fp2<B, kA>& a, const Fp2<B, kB>& b) {
  static_assert(FitsProduct<B>(kA, kB));
  Fp2<B> product;
  B::Mul2(product.re.limbs, product.im.limbs, a.re.limbs, a.im.limbs,
          b.re.limbs, b.im.limbs);
  return product;
}

// Multiplies by the schoolbook, for any other i^2. No scheme needs this to be
// fast.
template <class B, int kA, int kB>
Fp2<B> operator*(const Fp2<B, kA>& a, const Fp2<B, kB>& b) {
  const Fp<B> i_squared = Constant<B>({B::Prime::kNonResidue});
  return {Reduce(a.re * b.re + i_squared * (a.im * b.im)),
          Reduce(a.re * b.im + a.im * b.re)};
}

// This says whether a back end takes two products in Fp sooner together than
// apart.
template <class B>
concept MultipliesInPairs =
    requires(typename B::Limbs a) { B::MulBoth(a, a, a, a, a, a); };

// Returns a0 b0 + a1 b1 i.
template <class B, int kA0, int kA1, int kB0, int kB1>
Fp2<B> MulBoth(const Fp<B, kA0>& a0, const Fp<B, kA1>& a1, const Fp<B, kB0>& b0,
               const Fp<B, kB1>& b1) {
  if constexpr (MultipliesInPairs<B>) {
    static_assert(kA0 * kB0 <= B::Prime::kHeadroom &&
                  kA1 * kB1 <= B::Prime::kHeadroom);
    Fp2<B> both;
    B::MulBoth(both.re.limbs, both.im.limbs, a0.limbs, a1.limbs, b0.limbs,
               b1.limbs);
    return both;
  } else {
    return {a0 * b0, a1 * b1};
  }
}

// Returns a0^2 + a1^2 i.
template <class B, int kA0, int kA1>
Fp2<B> SquareBoth(const Fp<B, kA0>& a0, const Fp<B, kA1>& a1) {
  if constexpr (MultipliesInPairs<B>) {
    return MulBoth(a0, a1, a0, a1);
  } else {
    return {Square(a0), Square(a1)};
  }
}

template <class B, int kA, int kB>
Fp2<B> operator*(const Fp<B, kA>& a, const Fp2<B, kB>& b) {
  return MulBoth(a, a, b.re, b.im);
}

template <class B, int kA>
Fp2<B> Square(const Fp2<B, kA>& a) {
  return a * a;
}

template <AdjoinsRootOfMinusOne B, int kA>
Fp2<B> Square(const Fp2<B, kA>& a) {
  static_assert(FitsSquare<B>(kA));
  Fp2<B> square;
  B::Square2(square.re.limbs, square.im.limbs, a.re.limbs, a.im.limbs);
  return square;
}

template <class B, int kA>
Fp2<B> Reduce(const Fp2<B, kA>& a) {
  return Fp<B, 1>::One() * a;
}

// Returns a^p.
template <class B, int kA>
Fp2<B, kA + 1> Conjugate(const Fp2<B, kA>& a) {
  return {a.re, -a.im};
}

template <AdjoinsRootOfMinusOne B, int kA>
Fp2<B, kA + 1> TimesI(const Fp2<B, kA>& a) {
  return {-a.im, a.re};
}

// Returns a^(p + 1).
template <class B, int kA>
Fp<B, 2 * kReduced> Norm(const Fp2<B, kA>& a) {
  if constexpr (AdjoinsRootOfMinusOne<B>) {
    return Square(a.re) + Square(a.im);
  } else {
    return Square(a.re) - Constant<B>({B::Prime::kNonResidue}) * Square(a.im);
  }
}

template <class B, int kA>
void SwapIf(Mask<B> mask, Fp2<B, kA>& a, Fp2<B, kA>& b) {
  SwapIf(mask, a.re, b.re);
  SwapIf(mask, a.im, b.im);
}

template <class B, int kA>
Mask<B> IsZero(const Fp2<B, kA>& a) {
  return IsZero(a.re) & IsZero(a.im);
}

template <class B, int kA, int kB>
Mask<B> Equal(const Fp2<B, kA>& a, const Fp2<B, kB>& b) {
  return IsZero(a - b);
}

// Makes elements from a function of the lane that returns a PairOf<B>.
template <class B, class WordsOfLane>
Fp2<B> Fp2From(WordsOfLane words) {
  PerLane<B, IntegerOf<B>> re, im;
  for (int lane = 0; lane < B::kLanes; ++lane) {
    const PairOf<B>& value = words(lane);
    re[lane] = value.re;
    im[lane] = value.im;
  }
  return {FromWords<B>(re), FromWords<B>(im)};
}

// Puts the same value in every lane.
template <class B>
Fp2<B> Constant2(const PairOf<B>& value) {
  return {Constant<B>(value.re), Constant<B>(value.im)};
}

template <class B>
Fp2<B> Constant2(uint64_t re) {
  return {Constant<B>({re}), Fp<B>::Zero()};
}

template <class B, int kA>
PerLane<B, PairOf<B>> ToWords(const Fp2<B, kA>& a) {
  const PerLane<B, IntegerOf<B>> re = ToWords(a.re);
  const PerLane<B, IntegerOf<B>> im = ToWords(a.im);
  PerLane<B, PairOf<B>> words;
  for (int lane = 0; lane < B::kLanes; ++lane)
    words[lane] = {re[lane], im[lane]};
  return words;
}

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_FP2_H_
