// The field Fp2 = Fp(i) with i^2 = -1. Costs are written M and S for a product
// and a square here, and m and s for those of Fp.

#ifndef ISOKEX_CORE_FIELD_FP2_H_
#define ISOKEX_CORE_FIELD_FP2_H_

#include <cstdint>

#include "core/field/bounds.h"
#include "core/field/fp.h"
#include "core/field/mask.h"
#include "core/field/prime.h"

namespace isokex {

template <class B>
struct StoredFp2 {
  typename B::Stored re;
  typename B::Stored im;
};

template <class B, int kBound = kReduced>
struct Fp2 {
  using Backend = B;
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

template <class B, int kA, int kB>
Fp2<B> operator*(const Fp2<B, kA>& a, const Fp2<B, kB>& b) {
  static_assert(ProductFits(kA, kB));
  Fp2<B> product;
  B::Mul2(product.re.limbs, product.im.limbs, a.re.limbs, a.im.limbs,
          b.re.limbs, b.im.limbs);
  return product;
}

template <class B, int kA, int kB>
Fp2<B> operator*(const Fp<B, kA>& a, const Fp2<B, kB>& b) {
  return {a * b.re, a * b.im};
}

template <class B, int kA>
Fp2<B> Square(const Fp2<B, kA>& a) {
  static_assert(SquareFits(kA));
  Fp2<B> square;
  B::Square2(square.re.limbs, square.im.limbs, a.re.limbs, a.im.limbs);
  return square;
}

template <class B, int kA>
Fp2<B> Reduce(const Fp2<B, kA>& a) {
  return Fp<B, 1>::One() * a;
}

// a^p.
template <class B, int kA>
Fp2<B, kA + 1> Conjugate(const Fp2<B, kA>& a) {
  return {a.re, -a.im};
}

template <class B, int kA>
Fp2<B, kA + 1> TimesI(const Fp2<B, kA>& a) {
  return {-a.im, a.re};
}

// a^(p + 1).
template <class B, int kA>
Fp<B, 2 * kReduced> Norm(const Fp2<B, kA>& a) {
  return Square(a.re) + Square(a.im);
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

// From a function of the lane that returns an Fp2Words.
template <class B, class WordsOfLane>
Fp2<B> Fp2From(WordsOfLane words) {
  PerLane<B, FpWords> re, im;
  for (int lane = 0; lane < B::kLanes; ++lane) {
    const Fp2Words& value = words(lane);
    re[lane] = value.re;
    im[lane] = value.im;
  }
  return {FromWords<B>(re), FromWords<B>(im)};
}

// The same value in every lane.
template <class B>
Fp2<B> Constant2(const Fp2Words& value) {
  return {Constant<B>(value.re), Constant<B>(value.im)};
}

template <class B>
Fp2<B> Constant2(uint64_t re) {
  return {Constant<B>({re}), Fp<B>::Zero()};
}

template <class B, int kA>
PerLane<B, Fp2Words> ToWords(const Fp2<B, kA>& a) {
  const PerLane<B, FpWords> re = ToWords(a.re);
  const PerLane<B, FpWords> im = ToWords(a.im);
  PerLane<B, Fp2Words> words;
  for (int lane = 0; lane < B::kLanes; ++lane)
    words[lane] = {re[lane], im[lane]};
  return words;
}

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_FP2_H_
