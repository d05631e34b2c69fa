// This file computes modulo p = 2^255 - 19, in the lanes of a vector.
//
// It is no back end of core/field, whose Montgomery reduction would cost as
// much as each product. Here the upper half of a product only has to be
// multiplied by 19 and added to the lower (Bernstein, 2006).

#ifndef ISOKEX_CORE_STANDARD_LANES_FIELD_H_
#define ISOKEX_CORE_STANDARD_LANES_FIELD_H_

#include <cstdint>

namespace isokex::x25519 {

// I supplies the multiplier, as Avx512Instructions does. An element has ten
// limbs of 26 and 25 bits in turn for its MulAdd32, or five of 51 for IFMA.
template <class I, int kLimbs>
  requires(kLimbs == 5 || kLimbs == 10)
class Field {
 public:
  // NOLINTNEXTLINE(modernize-use-using): the size is a template's argument.
  typedef uint64_t Vector
      __attribute__((vector_size(sizeof(typename I::Vector)), may_alias));

  // Any product can take this as a factor.
  struct Loose {
    Vector limb[kLimbs];
  };
  // Its limbs exceed their widths by less than kExcess, so it can be a term of
  // a sum too. It may still be above p.
  struct Tight : Loose {};

  [[gnu::always_inline]] static Tight Small(uint64_t value) {
    return {{{Vector{} + value}}};
  }

  // Reads 255 bits from four words, and ignores the last one.
  [[gnu::always_inline]] static Tight FromWords(const Vector* words) {
    Tight out;
#pragma unroll
    for (int i = 0; i < kLimbs; ++i) {
      const int word = Start(i) / 64, shift = Start(i) % 64;
      Vector bits = words[word] >> shift;
      if (shift + Width(i) > 64) bits |= words[word + 1] << (64 - shift);
      out.limb[i] = bits & LimbMask(i);
    }
    return out;
  }

  // Writes the least residue as four words.
  [[gnu::always_inline]] static void ToWords(Vector* words, const Tight& a) {
    // It is below 2p, and at least p exactly if adding 19 reaches 2^255.
    Vector carry = Vector{} + 19;
#pragma unroll
    for (int i = 0; i < kLimbs; ++i) carry = (a.limb[i] + carry) >> Width(i);
    carry *= 19;
#pragma unroll
    for (int word = 0; word < 4; ++word) words[word] = Vector{};
#pragma unroll
    for (int i = 0; i < kLimbs; ++i) {
      const int word = Start(i) / 64, shift = Start(i) % 64;
      carry += a.limb[i];
      const Vector bits = carry & LimbMask(i);
      carry >>= Width(i);
      words[word] |= bits << shift;
      if (shift + Width(i) > 64) words[word + 1] |= bits >> (64 - shift);
    }
  }

  [[gnu::always_inline]] static void Add(Loose& out, const Tight& a,
                                         const Tight& b) {
    Vector sum[kLimbs];
#pragma unroll
    for (int i = 0; i < kLimbs; ++i) sum[i] = a.limb[i] + b.limb[i];
    Loosen(out, sum);
  }

  // Adding 2p keeps every limb positive.
  [[gnu::always_inline]] static void Sub(Loose& out, const Tight& a,
                                         const Tight& b) {
    Vector sum[kLimbs];
#pragma unroll
    for (int i = 0; i < kLimbs; ++i)
      sum[i] = a.limb[i] + 2 * (LimbMask(i) - (i == 0 ? 18 : 0)) - b.limb[i];
    Loosen(out, sum);
  }

  // Turns each lane's 0 or 1 into no or all ones. The compiler is not told, or
  // it might branch, or mask a load.
  [[gnu::always_inline]] static Vector MaskOf(Vector bits) {
    return Opaque(-Opaque(bits));
  }

  // Overwrites the lanes of `out` in which the mask is all ones.
  [[gnu::always_inline]] static void CopyIf(Vector mask, const Loose& a,
                                            Loose& out) {
#pragma unroll
    for (int i = 0; i < kLimbs; ++i)
      out.limb[i] ^= (out.limb[i] ^ a.limb[i]) & mask;
  }

  // The output of these three may be one of their inputs.
  [[gnu::noinline]] static void Mul(Tight& out, const Loose& a,
                                    const Loose& b) {
    Product<kLimbs, false>(out, a.limb, b.limb, nullptr);
  }
  [[gnu::noinline]] static void Square(Tight& out, const Loose& a) {
    Product<kLimbs, true>(out, a.limb, a.limb, nullptr);
  }
  // Computes factor a + b, for a factor that fits one limb.
  [[gnu::always_inline]] static void MulSmallAdd(Tight& out, uint64_t factor,
                                                 const Loose& a,
                                                 const Tight& b) {
    Product<1, false>(out, Small(factor).limb, a.limb, b.limb);
  }

 private:
  static constexpr bool kIfma = kLimbs == 5;

  // Limb i is worth 2^Start(i).
  static constexpr int Start(int i) { return (255 * i + kLimbs - 1) / kLimbs; }
  static constexpr int Width(int i) { return Start(i + 1) - Start(i); }
  static constexpr uint64_t LimbMask(int i) {
    return (uint64_t{1} << Width(i)) - 1;
  }

  // A column below 2^63 leaves at most this much in the limb after next.
  static constexpr uint64_t kExcess = 20 << 12;
  // With ten limbs, a difference is the largest factor. Its limbs of 26 bits
  // are below this, and those of 25 bits below half of it.
  static constexpr uint64_t kLooseLimb = (3 << 26) + 2 * kExcess;
  static_assert(19 * kLooseLimb < uint64_t{1} << 32);
  static_assert(kLooseLimb * kLooseLimb < (uint64_t{1} << 63) / 19 / 10);
  // With five, every factor is carried, and so fits IFMA's 52 bits. A column
  // takes five low halves and five doubled high ones, times 19 at the most.
  static_assert(uint64_t{15} * 19 < uint64_t{1} << (63 - 52));

  template <auto kInstruction>
  [[gnu::always_inline]] static Vector Apply(Vector sum, Vector a, Vector b) {
    using Native = typename I::Vector;
    return __builtin_bit_cast(Vector,
                              kInstruction(__builtin_bit_cast(Native, sum),
                                           __builtin_bit_cast(Native, a),
                                           __builtin_bit_cast(Native, b)));
  }

  // Multiplies the first kRows limbs of a by b, and adds `plus` unless it is
  // null. A square takes each cross product once, with one factor doubled.
  template <int kRows, bool kSquare>
  [[gnu::always_inline]] static void Product(Tight& out, const Vector* a,
                                             const Vector* b,
                                             const Vector* plus) {
    Vector column[kLimbs];
#pragma unroll
    for (int k = 0; k < kLimbs; ++k)
      column[k] = plus != nullptr ? plus[k] : Vector{};
    if constexpr (kIfma) {
      AddProducts52<kRows, kSquare>(column, a, b);
    } else {
      AddProducts32<kRows, kSquare>(column, a, b);
    }
    Carry(out, column);
  }

  template <int kRows, bool kSquare>
  [[gnu::always_inline]] static void AddProducts32(Vector* column,
                                                   const Vector* a,
                                                   const Vector* b) {
    Vector folded[kLimbs];
#pragma unroll
    for (int j = kSquare ? kLimbs / 2 : kLimbs + 1 - kRows; j < kLimbs; ++j)
      folded[j] = Apply<I::MulAdd32>(Vector{}, b[j], Vector{} + 19);
#pragma unroll
    for (int i = 0; i < kRows; ++i) {
      b = Fresh(b);
      const Vector* const wrapped = Fresh(folded);
#pragma unroll
      for (int j = kSquare ? i : 0; j < kLimbs; ++j) {
        // Two limbs of 25 bits each start half a bit late.
        const int doublings = i * j % 2 + (kSquare && i != j ? 1 : 0);
        Vector& sum = column[(i + j) % kLimbs];
        sum = Apply<I::MulAdd32>(sum, (kSquare ? b : a)[i] << doublings,
                                 i + j < kLimbs ? b[j] : wrapped[j]);
      }
    }
  }

  // Keeps the compiler from sharing loads among rows, for which it would need
  // more registers than there are.
  [[gnu::always_inline]] static const Vector* Fresh(const Vector* limbs) {
#if !__has_feature(memory_sanitizer)  // MSan stops at any assembly.
    __asm__ volatile("" : "+r"(limbs));
#endif
    return limbs;
  }

  // The high half of a product starts at bit 52, so it counts twice in the next
  // column. Doubling a factor could overflow, so sums are doubled instead.
  template <int kRows, bool kSquare>
  [[gnu::always_inline]] static void AddProducts52(Vector* column,
                                                   const Vector* a,
                                                   const Vector* b) {
    // The first index counts the doublings that a sum still needs.
    Vector sums[3][2 * kLimbs] = {};
#pragma unroll
    for (int i = 0; i < kRows; ++i) {
#pragma unroll
      for (int j = kSquare ? i : 0; j < kLimbs; ++j) {
        const int doublings = kSquare && i != j ? 1 : 0;
        Vector& low = sums[doublings][i + j];
        Vector& high = sums[doublings + 1][i + j + 1];
        low = Apply<I::MulAddLow52>(low, a[i], b[j]);
        high = Apply<I::MulAddHigh52>(high, a[i], b[j]);
      }
    }
    const auto total = [&](int k) __attribute__((always_inline)) {
      return sums[0][k] + 2 * (sums[1][k] + 2 * sums[2][k]);
    };
#pragma unroll
    for (int k = 0; k < kLimbs; ++k)
      column[k] += total(k) + Times19(total(k + kLimbs));
  }

  // Left to itself, the compiler would take two or three products for this.
  [[gnu::always_inline]] static Vector Times19(Vector a) {
    return a + Opaque(a + a) + Opaque(a << 4);
  }
  [[gnu::always_inline]] static Vector Opaque(Vector a) {
#if defined(__AVX2__) && !__has_feature(memory_sanitizer)
    __asm__("" : "+v"(a));
#endif
    return a;
  }

  [[gnu::always_inline]] static void Loosen(Loose& out, Vector* sum) {
    if constexpr (kIfma) {
      Carry(out, sum);
    } else {
#pragma unroll
      for (int i = 0; i < kLimbs; ++i) out.limb[i] = sum[i];
    }
  }

  // Turns columns below 2^63 into tight limbs.
  [[gnu::always_inline]] static void Carry(Loose& out, Vector* column) {
    if constexpr (kIfma) {
      // What passes on is small, so no carry needs to ripple.
#pragma unroll
      for (int i = 1; i < kLimbs; ++i)
        out.limb[i] = (column[i] & LimbMask(i)) + (column[i - 1] >> Width(i));
      out.limb[0] =
          Apply<I::MulAddLow52>(column[0] & LimbMask(0),
                                column[kLimbs - 1] >> Width(0), Vector{} + 19);
    } else {
      // Two chains, which start half way apart, hide each other's latency.
#pragma unroll
      for (int step = 0; step < kLimbs + 2; ++step) {
        const int i = (step / 2 + step % 2 * kLimbs / 2) % kLimbs;
        const Vector carry = column[i] >> Width(i);
        column[i] &= LimbMask(i);
        column[(i + 1) % kLimbs] += i + 1 < kLimbs ? carry : Times19(carry);
      }
#pragma unroll
      for (int i = 0; i < kLimbs; ++i) out.limb[i] = column[i];
    }
  }
};

}  // namespace isokex::x25519

#endif  // ISOKEX_CORE_STANDARD_LANES_FIELD_H_
