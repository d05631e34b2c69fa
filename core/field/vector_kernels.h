// The arithmetic of VectorBackend, for both multipliers and any instructions.
//
// A product is first a row of signed 64-bit columns, with no carries between
// them. Only the end of the reduction brings limbs back below 2^kLimbBits.

#ifndef ISOKEX_CORE_FIELD_VECTOR_KERNELS_H_
#define ISOKEX_CORE_FIELD_VECTOR_KERNELS_H_

#include <cstddef>
#include <cstdint>

#include "core/base/words.h"
#include "core/field/bounds.h"
#include "core/field/prime.h"
#include "core/field/vector_backend.h"

namespace isokex {

template <class P, class Multiplier>
class VectorKernels {
  using Backend = VectorBackend<P, Multiplier>;
  using Limbs = typename Backend::Limbs;
  using Stored = typename Backend::Stored;
  using Simd = typename Multiplier::Simd;
  using Vector = typename Simd::Vector;

  static constexpr size_t kN = Backend::kLimbs;
  static constexpr int kBits = Backend::kLimbBits;
  // Whether a product of limbs comes in two halves, each for its own column.
  static constexpr bool kHalves = kBits > 32;

  // A column of an Fp2 product sums at most 5 kN terms of either sign.
  static_assert(5 * kN < uint64_t{1}
                             << (63 - (kHalves ? kBits + 1 : 2 * kBits)) ||
                (!kHalves && 3 * kN < uint64_t{1} << (63 - 2 * kBits)));

 public:
  template <size_t kCount>
  struct Row {
    Vector at[kCount];
  };
  using Element = Row<kN>;
  using Wide = Row<2 * kN>;

  static const Vector* Read(const Limbs& a) {
    return reinterpret_cast<const Vector*>(a.limb);
  }
  static Vector* Write(Limbs& a) { return reinterpret_cast<Vector*>(a.limb); }

  // Writes column(0) to column(kCount - 1), whose total is not negative, as
  // limbs.
  template <size_t kCount, class Column>
  [[gnu::always_inline]] static void Carry(Vector* out, Column column) {
    const Vector mask = Simd::Splat((uint64_t{1} << kBits) - 1);
    Vector limb = column(0);
#pragma unroll
    for (size_t i = 1; i < kCount; ++i) {
      const Vector carry = Simd::ShiftRightSigned(limb, kBits);
      out[i - 1] = Simd::And(limb, mask);
      limb = Simd::Add(column(i), carry);
    }
    out[kCount - 1] = limb;
  }

  // As Carry, for a factor. The 32-bit multiplier has bits to spare.
  template <size_t kCount, class Column>
  [[gnu::always_inline]] static void SumAsFactor(Vector* out, Column column) {
    if constexpr (kHalves) {
      Carry<kCount>(out, column);
    } else {
#pragma unroll
      for (size_t i = 0; i < kCount; ++i) out[i] = column(i);
    }
  }

  [[gnu::always_inline]] static void MulAdd(Vector* columns, Vector a,
                                            Vector b) {
    if constexpr (kHalves) {
      columns[0] = Simd::MulAddLow52(columns[0], a, b);
      columns[1] = Simd::MulAddHigh52(columns[1], a, b);
    } else {
      columns[0] = Simd::MulAdd32(columns[0], a, b);
    }
  }

  // Fills 2 kCount columns.
  template <size_t kCount>
  [[gnu::always_inline]] static void Schoolbook(Vector* __restrict out,
                                                const Vector* a,
                                                const Vector* b) {
    Row<2 * kCount> sum;
    Row<kCount> factor;
#pragma unroll
    for (size_t j = 0; j < kCount; ++j) factor.at[j] = b[j];
#pragma unroll
    for (Vector& column : sum.at) column = Simd::Splat(0);
#pragma unroll
    for (size_t i = 0; i < kCount; ++i) {
      const Vector limb = a[i];
#pragma unroll
      for (size_t j = 0; j < kCount; ++j)
        MulAdd(&sum.at[i + j], limb, factor.at[j]);
      out[i] = sum.at[i];
    }
#pragma unroll
    for (size_t i = kCount; i < 2 * kCount; ++i) out[i] = sum.at[i];
  }

  // One level over limbs. The upper half is the longer, and its top limb has
  // the headroom, so the sum of both halves is no longer than it.
  [[gnu::noinline]] static void Product(Wide& __restrict out, const Vector* a,
                                        const Vector* b) {
    if constexpr (kHalves) {
      Schoolbook<kN>(out.at, a, b);
    } else {
      constexpr size_t kLow = kHalves ? (kN - 1) / 2 : kN / 2;
      constexpr size_t kHigh = kN - kLow;
      Row<kHigh> a_sum, b_sum;
      const auto halves = [](const Vector* x) {
        return [x](size_t i) {
          return i < kLow ? Simd::Add(x[i], x[kLow + i]) : x[kLow + i];
        };
      };
      SumAsFactor<kHigh>(a_sum.at, halves(a));
      SumAsFactor<kHigh>(b_sum.at, halves(b));
      Row<2 * kLow> low;
      Row<2 * kHigh> high, middle;
      Schoolbook<kLow>(low.at, a, b);
      Schoolbook<kHigh>(high.at, a + kLow, b + kLow);
      Schoolbook<kHigh>(middle.at, a_sum.at, b_sum.at);
#pragma unroll
      for (size_t i = 0; i < 2 * kN; ++i) {
        Vector column = i < 2 * kLow ? low.at[i] : high.at[i - 2 * kLow];
        if (const size_t j = i - kLow; j < 2 * kHigh) {
          column = Simd::Add(column, Simd::Sub(middle.at[j], high.at[j]));
          if (j < 2 * kLow) column = Simd::Sub(column, low.at[j]);
        }
        out.at[i] = column;
      }
    }
  }

  // Each cross product once.
  [[gnu::always_inline]] static void SquareProduct(Wide& out, const Vector* a) {
#pragma unroll
    for (Vector& column : out.at) column = Simd::Splat(0);
#pragma unroll
    for (size_t i = 0; i < kN; ++i) {
#pragma unroll
      for (size_t j = i + 1; j < kN; ++j) MulAdd(&out.at[i + j], a[i], a[j]);
      out.at[2 * i] = Simd::Add(out.at[2 * i], out.at[2 * i]);
      out.at[2 * i + 1] = Simd::Add(out.at[2 * i + 1], out.at[2 * i + 1]);
      MulAdd(&out.at[2 * i], a[i], a[i]);
    }
  }

  // out = (column(0) to column(2 kN - 1)) / R. As in the assembly, a quotient
  // limb is the lowest limb left, and the low limbs of p + 1 are zero.
  template <class Column>
  [[gnu::always_inline]] static void Reduce(Limbs& out, Column column) {
    constexpr size_t kZeros = P::kE2 / kBits;
    constexpr size_t kTop = (P::kBits - 1) / kBits;
    const Vector mask = Simd::Splat((uint64_t{1} << kBits) - 1);
    Wide sum;
#pragma unroll
    for (size_t i = 0; i < kN; ++i) sum.at[i] = column(i);
#pragma unroll
    for (size_t i = 0; i < kN; ++i) {
      sum.at[kN + i] = column(kN + i);
      sum.at[i + 1] =
          Simd::Add(sum.at[i + 1], Simd::ShiftRightSigned(sum.at[i], kBits));
      const Vector quotient = kHalves ? sum.at[i] : Simd::And(sum.at[i], mask);
#pragma unroll
      for (size_t j = kZeros; j <= kTop; ++j) {
        MulAdd(&sum.at[i + j], quotient, Simd::Splat(kSuccessor.limb[j]));
      }
    }
    Carry<kN>(Write(out), [&](size_t i) { return sum.at[kN + i]; });
  }

  [[gnu::noinline]] static void Reduce(Limbs& __restrict out,
                                       const Wide& wide) {
    Reduce(out, [&](size_t i) { return wide.at[i]; });
  }

  static constexpr Stored MultipleOfP(uint64_t k, uint64_t plus = 0) {
    typename P::Integer n = MulWords(P::kValue, k);
    AddWords(n, n, {plus});
    return Backend::FromInteger(n);
  }
  static constexpr Stored kSuccessor = MultipleOfP(1, 1);
  static constexpr Stored kModulus = MultipleOfP(1);
  static constexpr Stored kOffset = MultipleOfP(kMaxFactor);
  // Shifted up by kN - 1 limbs, this is p R / 2.
  static constexpr Words<13> kHalfRadix =
      MulWords(Resize<13>(P::kValue), uint64_t{1} << (kBits - 1));
};

template <class P, class M>
void VectorBackend<P, M>::Broadcast(Limbs& out, const Stored& a) {
  using K = VectorKernels<P, M>;
#pragma unroll
  for (size_t i = 0; i < kLimbs; ++i)
    K::Write(out)[i] = M::Simd::Splat(a.limb[i]);
}

template <class P, class M>
void VectorBackend<P, M>::Add(Limbs& __restrict out, const Limbs& a,
                              const Limbs& b) {
  using K = VectorKernels<P, M>;
  K::template Carry<kLimbs>(K::Write(out), [&](size_t i) {
    return M::Simd::Add(K::Read(a)[i], K::Read(b)[i]);
  });
}

template <class P, class M>
void VectorBackend<P, M>::Sub(Limbs& __restrict out, const Limbs& a,
                              const Limbs& b, const Stored& offset) {
  using K = VectorKernels<P, M>;
  using Simd = typename M::Simd;
  K::template Carry<kLimbs>(K::Write(out), [&](size_t i) {
    return Simd::Add(Simd::Sub(K::Read(a)[i], K::Read(b)[i]),
                     Simd::Splat(offset.limb[i]));
  });
}

template <class P, class M>
void VectorBackend<P, M>::Swap(uint64_t lanes, Limbs& a, Limbs& b) {
  using K = VectorKernels<P, M>;
#pragma unroll
  for (size_t i = 0; i < kLimbs; ++i) {
    const auto first = K::Read(a)[i];
    const auto second = K::Read(b)[i];
    K::Write(a)[i] = M::Simd::Blend(lanes, second, first);
    K::Write(b)[i] = M::Simd::Blend(lanes, first, second);
  }
}

template <class P, class M>
void VectorBackend<P, M>::Mul(Limbs& out, const Limbs& a, const Limbs& b) {
  using K = VectorKernels<P, M>;
  typename K::Wide product;
  K::Product(product, K::Read(a), K::Read(b));
  K::Reduce(out, static_cast<const typename K::Wide&>(product));
}

template <class P, class M>
void VectorBackend<P, M>::Square(Limbs& __restrict out, const Limbs& a) {
  using K = VectorKernels<P, M>;
  typename K::Wide square;
  K::SquareProduct(square, K::Read(a));
  K::Reduce(out, [&](size_t i) { return square.at[i]; });
}

// Karatsuba. Adding p R / 2 keeps the real part from going negative.
template <class P, class M>
void VectorBackend<P, M>::Mul2(Limbs& re, Limbs& im, const Limbs& a0,
                               const Limbs& a1, const Limbs& b0,
                               const Limbs& b1) {
  using K = VectorKernels<P, M>;
  using Simd = typename M::Simd;
  typename K::Element a_sum, b_sum;
  typename K::Wide reals, imaginaries, sums;
  K::template SumAsFactor<kLimbs>(a_sum.at, [&](size_t i) {
    return Simd::Add(K::Read(a0)[i], K::Read(a1)[i]);
  });
  K::template SumAsFactor<kLimbs>(b_sum.at, [&](size_t i) {
    return Simd::Add(K::Read(b0)[i], K::Read(b1)[i]);
  });
  K::Product(reals, K::Read(a0), K::Read(b0));
  K::Product(imaginaries, K::Read(a1), K::Read(b1));
  K::Product(sums, a_sum.at, b_sum.at);
  K::Reduce(re, [&](size_t i) {
    const auto column = Simd::Sub(reals.at[i], imaginaries.at[i]);
    if (i + 1 < kLimbs) return column;
    return Simd::Add(
        column, Simd::Splat(BitsAt(K::kHalfRadix, (i + 1 - kLimbs) * kLimbBits,
                                   kLimbBits)));
  });
  K::Reduce(im, [&](size_t i) {
    return Simd::Sub(sums.at[i], Simd::Add(reals.at[i], imaginaries.at[i]));
  });
}

template <class P, class M>
void VectorBackend<P, M>::Square2(Limbs& re, Limbs& im, const Limbs& a0,
                                  const Limbs& a1) {
  using K = VectorKernels<P, M>;
  using Simd = typename M::Simd;
  typename K::Element sum, difference;
  typename K::Wide real, half_imaginary;
  K::template SumAsFactor<kLimbs>(sum.at, [&](size_t i) {
    return Simd::Add(K::Read(a0)[i], K::Read(a1)[i]);
  });
  K::template Carry<kLimbs>(difference.at, [&](size_t i) {
    return Simd::Add(Simd::Sub(K::Read(a0)[i], K::Read(a1)[i]),
                     Simd::Splat(K::kOffset.limb[i]));
  });
  K::Product(half_imaginary, K::Read(a0), K::Read(a1));
  K::Product(real, sum.at, difference.at);
  K::Reduce(im, [&](size_t i) {
    return Simd::Add(half_imaginary.at[i], half_imaginary.at[i]);
  });
  K::Reduce(re, static_cast<const typename K::Wide&>(real));
}

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_VECTOR_KERNELS_H_
