// This file computes in the field Fp, in every lane of a back end B.

#ifndef ISOKEX_CORE_FIELD_FP_H_
#define ISOKEX_CORE_FIELD_FP_H_

#include <cstdint>
#include <span>

#include "core/base/words.h"
#include "core/field/backend.h"
#include "core/field/bounds.h"
#include "core/field/mask.h"
#include "core/field/modular.h"

namespace isokex {

// Holds elements in Montgomery form, each below kBound * p. Sums are not
// reduced: their bounds add up, and a product compiles only if its factors fit.
template <class B, int kBound = kReduced>
struct Fp {
  // As a constraint, this would be checked wherever the type is named.
  static_assert(FieldBackend<B>);
  static_assert(kBound <= B::Prime::kHeadroom);

  using Backend = B;
  template <int kOther>
  using WithBound = Fp<B, kOther>;
  using Stored = typename B::Stored;

  Fp() = default;
  // Forgetting part of a bound is always safe.
  template <int kTighter>
    requires(kTighter < kBound)
  Fp(const Fp<B, kTighter>& a) : limbs(a.limbs) {}  // NOLINT(*-explicit-*)

  static Fp Broadcast(const Stored& a) {
    Fp out;
    B::Broadcast(out.limbs, a);
    return out;
  }
  static Fp Zero() { return Broadcast(Stored{}); }
  static Fp One() {
    static constexpr Stored kOne =
        B::FromInteger(kPowerOfTwoMod<B::Prime::kValue, B::kRadixBits>);
    return Broadcast(kOne);
  }

  Stored Extract(int lane) const { return B::Extract(limbs, lane); }
  void Insert(int lane, const Stored& a) { B::Insert(limbs, lane, a); }

  typename B::Limbs limbs;
};

template <class B, int kMultiple>
inline constexpr typename B::Stored kMultipleOfP =
    B::FromInteger(B::Prime::Multiple(kMultiple));

template <class B, int kA, int kB>
Fp<B, kA + kB> operator+(const Fp<B, kA>& a, const Fp<B, kB>& b) {
  Fp<B, kA + kB> sum;
  B::Add(sum.limbs, a.limbs, b.limbs);
  return sum;
}

template <class B, int kA, int kB>
Fp<B, kA + kB> operator-(const Fp<B, kA>& a, const Fp<B, kB>& b) {
  Fp<B, kA + kB> difference;
  B::Sub(difference.limbs, a.limbs, b.limbs, kMultipleOfP<B, kB>);
  return difference;
}

// The bound grows by one, since the negative of zero is kA * p itself.
template <class B, int kA>
Fp<B, kA + 1> operator-(const Fp<B, kA>& a) {
  return Fp<B, 1>::Zero() - a;
}

template <class B, int kA, int kB>
Fp<B> operator*(const Fp<B, kA>& a, const Fp<B, kB>& b) {
  static_assert(kA * kB <= B::Prime::kHeadroom);
  Fp<B> product;
  B::Mul(product.limbs, a.limbs, b.limbs);
  return product;
}

template <class B, int kA>
Fp<B> Square(const Fp<B, kA>& a) {
  static_assert(kA * kA <= B::Prime::kHeadroom);
  Fp<B> square;
  B::Square(square.limbs, a.limbs);
  return square;
}

// Returns the same element with the bound of a product, at the cost of one
// product.
template <class B, int kA>
Fp<B> Reduce(const Fp<B, kA>& a) {
  return a * Fp<B, 1>::One();
}

template <class B, int kA>
void SwapIf(Mask<B> mask, Fp<B, kA>& a, Fp<B, kA>& b) {
  B::Swap(mask.bits(), a.limbs, b.limbs);
}

// Twice, Select and Gather also serve Fp2, and types made of field elements.
template <class T>
auto Twice(const T& a) {
  return a + a;
}

template <int kLanes, class T>
T Select(LaneMask<kLanes> mask, T if_set, T if_clear) {
  SwapIf(mask, if_set, if_clear);
  return if_clear;
}

// Lane i holds table[index[i]]. The indices are public.
template <class T>
T Gather(std::span<const typename T::Stored> table,
         const PerLane<typename T::Backend, uint32_t>& index) {
  T out;
  for (int lane = 0; lane < T::Backend::kLanes; ++lane) {
    out.Insert(lane, table[index[lane]]);
  }
  return out;
}

// Does what Gather does, for secret indices.
template <class B, size_t N>
class SecretIndex {
 public:
  explicit SecretIndex(const PerLane<B, uint64_t>& index) {
    for (size_t i = 0; i < N; ++i) lanes_[i] = Mask<B>::Where(index, i).bits();
  }

  Fp<B> operator()(const std::array<typename B::Stored, N>& table) const {
    Fp<B> entry;
    B::LookUp(entry.limbs, table, lanes_.data());
    return entry;
  }

 private:
  std::array<uint64_t, N> lanes_;
};

// Makes elements from integers below p. This and the next two conversions stay
// out of line, which costs nothing beside their product and shortens the build.
template <class B>
[[gnu::noinline]] Fp<B> FromWords(const PerLane<B, IntegerOf<B>>& words) {
  static constexpr typename B::Stored kRadixSquared =
      B::FromInteger(kPowerOfTwoMod<B::Prime::kValue, 2 * B::kRadixBits>);
  Fp<B> raw;
  for (int lane = 0; lane < B::kLanes; ++lane) {
    raw.Insert(lane, B::FromInteger(words[lane]));
  }
  return raw * Fp<B>::Broadcast(kRadixSquared);
}

// Puts the same integer, which must be below p, in every lane.
template <class B>
[[gnu::noinline]] Fp<B> Constant(const IntegerOf<B>& value) {
  PerLane<B, IntegerOf<B>> words;
  words.fill(value);
  return FromWords<B>(words);
}

// Turns elements into integers below p.
template <class B, int kA>
[[gnu::noinline]] PerLane<B, IntegerOf<B>> ToWords(const Fp<B, kA>& a) {
  const Fp<B> raw = a * Fp<B, 1>::Broadcast(B::FromInteger(IntegerOf<B>{1}));
  PerLane<B, IntegerOf<B>> words;
  for (int lane = 0; lane < B::kLanes; ++lane) {
    words[lane] = ReduceOnce(B::ToInteger(raw.Extract(lane)), B::Prime::kValue);
  }
  return words;
}

template <class B, int kA>
Mask<B> IsZero(const Fp<B, kA>& a) {
  const PerLane<B, IntegerOf<B>> words = ToWords(a);
  return Mask<B>::From([&](int lane) { return IsZeroBit(words[lane]); });
}

template <class B, int kA, int kB>
Mask<B> Equal(const Fp<B, kA>& a, const Fp<B, kB>& b) {
  return IsZero(a - b);
}

template <class B, int kA>
Mask<B> IsOdd(const Fp<B, kA>& a) {
  const PerLane<B, IntegerOf<B>> words = ToWords(a);
  return Mask<B>::From([&](int lane) { return words[lane][0] & 1; });
}

template <class B>
Fp<B, 1> OneHalf() {
  static constexpr typename B::Stored kHalf =
      B::FromInteger(kPowerOfTwoMod<B::Prime::kValue, B::kRadixBits - 1>);
  return Fp<B, 1>::Broadcast(kHalf);
}

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_FP_H_
