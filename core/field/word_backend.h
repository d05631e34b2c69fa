// The back ends of one lane: 64-bit words, multiplied in C++ or in assembly.

#ifndef ISOKEX_CORE_FIELD_WORD_BACKEND_H_
#define ISOKEX_CORE_FIELD_WORD_BACKEND_H_

#include <cstddef>
#include <cstdint>

#include "core/asm/adx.h"
#include "core/base/secret.h"
#include "core/base/words.h"
#include "core/field/bounds.h"
#include "core/field/modular.h"

namespace isokex {

// What a back end supplies, besides the four products below. It knows nothing
// of bounds, which fp.h keeps. No output may overlap an input.
template <class P>
struct WordBackend {
  using Prime = P;
  static constexpr int kLanes = 1;
  // Elements are kept in Montgomery form, times 2^kRadixBits.
  static constexpr int kRadixBits = 64 * P::kWords;

  // An element in every lane.
  using Limbs = typename P::Integer;
  // An element of one lane, as tables hold it.
  using Stored = typename P::Integer;

  // Changes of layout only.
  static constexpr Stored FromInteger(const typename P::Integer& n) {
    return n;
  }
  static typename P::Integer ToInteger(const Stored& stored) { return stored; }
  static Stored Extract(const Limbs& a, int /*lane*/) { return a; }
  static void Insert(Limbs& out, int /*lane*/, const Stored& a) { out = a; }
  static void Broadcast(Limbs& out, const Stored& a) { out = a; }

  // Unreduced.
  [[gnu::noinline]] static void Add(Limbs& __restrict out, const Limbs& a,
                                    const Limbs& b) {
    AddWords(out, a, b);
  }
  // a - b + offset, where offset is a multiple of p above b.
  [[gnu::noinline]] static void Sub(Limbs& __restrict out, const Limbs& a,
                                    const Limbs& b, const Stored& offset) {
    Limbs sum;
    AddWords(sum, a, offset);
    SubWords(out, sum, b);
  }

  // Exchanges the lanes whose bit is set.
  static void Swap(uint64_t lanes, Limbs& a, Limbs& b) {
    const uint64_t mask = WordMask(lanes);
    for (size_t i = 0; i < P::kWords; ++i) {
      const uint64_t difference = (a[i] ^ b[i]) & mask;
      a[i] ^= difference;
      b[i] ^= difference;
    }
  }
};

// Runs on any 64-bit CPU, and is the twin that the others are tested against.
template <class P>
struct Portable : WordBackend<P> {
  using Limbs = typename P::Integer;

  [[gnu::noinline]] static void Mul(Limbs& out, const Limbs& a,
                                    const Limbs& b) {
    out = MontgomeryProduct<P::kWords, P::kValue>(a, b);
  }
  static void Square(Limbs& out, const Limbs& a) { Mul(out, a, a); }

  // In Fp2. Karatsuba, on reduced products.
  [[gnu::noinline]] static void Mul2(Limbs& re, Limbs& im, const Limbs& a0,
                                     const Limbs& a1, const Limbs& b0,
                                     const Limbs& b1) {
    Limbs a_sum, b_sum, b_difference, shared, first, second;
    AddWords(a_sum, a0, a1);
    AddWords(b_sum, b0, b1);
    Portable::Sub(b_difference, b1, b0, kOffset);
    Mul(shared, a_sum, b0);
    Mul(first, a1, b_sum);
    Mul(second, a0, b_difference);
    Portable::Sub(re, shared, first, kTwiceP);
    AddWords(im, shared, second);
    re = ReduceOnce(re, kTwiceP);
    im = ReduceOnce(im, kTwiceP);
  }
  [[gnu::noinline]] static void Square2(Limbs& re, Limbs& im, const Limbs& a0,
                                        const Limbs& a1) {
    Limbs sum, difference, twice;
    AddWords(sum, a0, a1);
    Portable::Sub(difference, a0, a1, kOffset);
    AddWords(twice, a0, a0);
    Mul(re, sum, difference);
    Mul(im, twice, a1);
  }

 private:
  static constexpr Limbs kTwiceP = MulWords(P::kValue, 2);
  static constexpr Limbs kOffset = MulWords(P::kValue, kMaxFactor);
};

// Needs BMI2 and ADX. An imaginary part must follow its real part in memory.
template <class P>
struct Adx : WordBackend<P> {
  using Limbs = typename P::Integer;
  using Assembly = AdxAssembly<P::kBits>;

  static void Mul(Limbs& out, const Limbs& a, const Limbs& b) {
    Assembly::FpMul(out.data(), a.data(), b.data());
  }
  static void Square(Limbs& out, const Limbs& a) {
    Assembly::FpSquare(out.data(), a.data());
  }
  static void Mul2(Limbs& re, Limbs& /*im*/, const Limbs& a0,
                   const Limbs& /*a1*/, const Limbs& b0, const Limbs& /*b1*/) {
    Assembly::Fp2Mul(re.data(), a0.data(), b0.data());
  }
  static void Square2(Limbs& re, Limbs& /*im*/, const Limbs& a0,
                      const Limbs& /*a1*/) {
    Assembly::Fp2Square(re.data(), a0.data());
  }
};

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_WORD_BACKEND_H_
