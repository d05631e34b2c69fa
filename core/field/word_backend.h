// The back ends of one lane all keep their elements in 64-bit words. They
// differ only in the Multiplier, which supplies Montgomery products.

#ifndef ISOKEX_CORE_FIELD_WORD_BACKEND_H_
#define ISOKEX_CORE_FIELD_WORD_BACKEND_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/base/secret.h"
#include "core/base/words.h"
#include "core/field/bounds.h"

namespace isokex {

// This is a FieldBackend. The Multiplier has FpMul and FpSquare, and may have
// Fp2Mul and Fp2Square. Those two are given the real parts, which the imaginary
// parts follow in memory. Results are below 2p.
template <class P, class Multiplier>
struct WordBackend {
  using Prime = P;
  static constexpr int kLanes = 1;
  static constexpr int kRadixBits = 64 * P::kWords;
  // Where the words lack the headroom, reducing every result below p costs less
  // than one more word would. Every bound then holds trivially.
  static constexpr bool kAlwaysReduces = kRadixBits < P::kRadixBits;

  using Limbs = typename P::Integer;
  using Stored = typename P::Integer;

  template <size_t N>
  static constexpr Stored FromInteger(const Words<N>& n) {
    return Resize<P::kWords>(n);
  }
  static typename P::Integer ToInteger(const Stored& stored) { return stored; }
  static Stored Extract(const Limbs& a, int /*lane*/) { return a; }
  static void Insert(Limbs& out, int /*lane*/, const Stored& a) { out = a; }
  static void Broadcast(Limbs& out, const Stored& a) { out = a; }

  static void Swap(uint64_t lanes, Limbs& a, Limbs& b) {
    const uint64_t mask = WordMask(lanes);
    for (size_t i = 0; i < P::kWords; ++i) {
      const uint64_t difference = (a[i] ^ b[i]) & mask;
      a[i] ^= difference;
      b[i] ^= difference;
    }
  }

  static void LookUp(Limbs& out, std::span<const Stored> table,
                     const uint64_t* lanes) {
    Limbs chosen{};
    for (size_t i = 0; i < table.size(); ++i) {
      const uint64_t mask = WordMask(lanes[i]);
#pragma unroll
      for (size_t j = 0; j < P::kWords; ++j) chosen[j] |= table[i][j] & mask;
    }
    out = chosen;
  }

  [[gnu::noinline, gnu::flatten]] static void Add(Limbs& __restrict out,
                                                  const Limbs& a,
                                                  const Limbs& b) {
    AddInline(out, a, b);
  }
  [[gnu::noinline, gnu::flatten]] static void Sub(Limbs& __restrict out,
                                                  const Limbs& a,
                                                  const Limbs& b,
                                                  const Stored& offset) {
    Limbs sum;
    AddWords(sum, a, kAlwaysReduces ? P::kValue : offset);
    SubWords(out, sum, b);
    ReduceIfRequired(out);
  }

  static void Mul(Limbs& out, const Limbs& a, const Limbs& b) {
    Multiplier::FpMul(out, a, b);
    ReduceIfRequired(out);
  }
  static void Square(Limbs& out, const Limbs& a) {
    Multiplier::FpSquare(out, a);
    ReduceIfRequired(out);
  }

  static void Mul2(Limbs& re, Limbs& im, const Limbs& a0, const Limbs& a1,
                   const Limbs& b0, const Limbs& b1) {
    if constexpr (kMultiplierHasFp2) {
      Multiplier::Fp2Mul(re, a0, b0);
    } else {
      Mul2FromFp(re, im, a0, a1, b0, b1);
    }
  }
  static void Square2(Limbs& re, Limbs& im, const Limbs& a0, const Limbs& a1) {
    if constexpr (kMultiplierHasFp2) {
      Multiplier::Fp2Square(re, a0);
    } else {
      Square2FromFp(re, im, a0, a1);
    }
  }

 private:
  // Its functions for Fp2 leave their sums unreduced, and so need the headroom.
  static constexpr bool kMultiplierHasFp2 =
      !kAlwaysReduces && requires { &Multiplier::Fp2Mul; };
  static constexpr Limbs kTwiceP = MulWords(P::kValue, 2);
  static constexpr Limbs kOffset = MulWords(P::kValue, kMaxFactor);

  [[gnu::always_inline]] static void ReduceIfRequired(Limbs& below_twice_p) {
    if constexpr (kAlwaysReduces)
      below_twice_p = ReduceOnce(below_twice_p, P::kValue);
  }
  [[gnu::always_inline]] static void AddInline(Limbs& out, const Limbs& a,
                                               const Limbs& b) {
    AddWords(out, a, b);
    ReduceIfRequired(out);
  }

  // Takes three reduced products, in Gauss's arrangement.
  [[gnu::noinline]] static void Mul2FromFp(Limbs& re, Limbs& im,
                                           const Limbs& a0, const Limbs& a1,
                                           const Limbs& b0, const Limbs& b1) {
    Limbs a_sum, b_sum, b_difference, shared, first, second;
    AddInline(a_sum, a0, a1);
    AddInline(b_sum, b0, b1);
    Sub(b_difference, b1, b0, kOffset);
    Mul(shared, a_sum, b0);
    Mul(first, a1, b_sum);
    Mul(second, a0, b_difference);
    Sub(re, shared, first, kTwiceP);
    AddInline(im, shared, second);
    re = ReduceOnce(re, kTwiceP);
    im = ReduceOnce(im, kTwiceP);
  }
  [[gnu::noinline]] static void Square2FromFp(Limbs& re, Limbs& im,
                                              const Limbs& a0,
                                              const Limbs& a1) {
    Limbs sum, difference, twice;
    AddInline(sum, a0, a1);
    Sub(difference, a0, a1, kOffset);
    AddInline(twice, a0, a0);
    Mul(re, sum, difference);
    Mul(im, twice, a1);
  }
};

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_WORD_BACKEND_H_
