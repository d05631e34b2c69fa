// This file has the arithmetic of VectorBackend, for any instructions.
//
// A product is first a row of signed 64-bit columns, with no carries between
// them. Only the end of the reduction brings limbs back below 2^kLimbBits.

#ifndef ISOKEX_CORE_FIELD_AVX512_VECTOR_KERNELS_H_
#define ISOKEX_CORE_FIELD_AVX512_VECTOR_KERNELS_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/base/words.h"
#include "core/field/avx512/vector_backend.h"
#include "core/field/bounds.h"
#include "core/field/modular.h"

namespace isokex {

template <class P, class Simd>
class VectorKernels {
 public:
  using Backend = VectorBackend<P, Simd>;
  using Limbs = typename Backend::Limbs;
  using Stored = typename Backend::Stored;
  using Vector = typename Simd::Vector;

  static constexpr size_t kN = Backend::kLimbs;
  static constexpr int kBits = Backend::kLimbBits;
  // A factor and its columns must fit the 32 registers together.
  static constexpr size_t kLongestRow = 12;
  // Longer numbers loop over their rows. Unrolled, their code would outgrow the
  // cache, and a second level of Karatsuba would lose a carry.
  static constexpr bool kLooped = kN > 2 * kLongestRow - 1;

  static const Vector* Read(const Limbs& a) {
    return reinterpret_cast<const Vector*>(a.limb);
  }
  static Vector* Write(Limbs& a) { return reinterpret_cast<Vector*>(a.limb); }

  // Writes column(0) to column(kCount - 1), whose total is not negative, as
  // limbs.
  template <size_t kCount = kN, class Column>
  [[gnu::always_inline]] static void Carry(Vector* out, Column column) {
    Vector limb = column(0);
#pragma unroll
    for (size_t i = 1; i < kCount; ++i) {
      const Vector carry = Simd::ShiftRightSigned(limb, kBits);
      out[i - 1] = LowBitsOf(limb);
      limb = Simd::Add(column(i), carry);
    }
    out[kCount - 1] = limb;
  }

  // These two give the columns of a + b, and of a - b + offset.
  static auto Sum(const Limbs& a, const Limbs& b) {
    return [&](size_t i) { return Simd::Add(Read(a)[i], Read(b)[i]); };
  }
  static auto Difference(const Limbs& a, const Limbs& b, const Stored& offset) {
    return [&](size_t i) {
      return Simd::Add(Simd::Sub(Read(a)[i], Read(b)[i]),
                       Simd::Splat(offset.limb[i]));
    };
  }

  static void Mul(Limbs& out, const Limbs& a, const Limbs& b) {
    if constexpr (kLooped) {
      LoopedSumOfProducts<1>(out, {Read(a)}, {Read(b)});
    } else {
      MulReduce<false>(out, Read(a), Read(b), nullptr);
    }
  }

  static void Square(Limbs& __restrict out, const Limbs& a) {
    if constexpr (kLooped) {
      Mul(out, a, a);
    } else {
      Vector square[2 * kN];
      SquareInto(square, Read(a));
      Reduce(out, [&](size_t i) { return square[i]; });
    }
  }

  static void Mul2(Limbs& re, Limbs& im, const Limbs& a0, const Limbs& a1,
                   const Limbs& b0, const Limbs& b1)
    requires kLooped
  {
    Vector minus_b1[kN];
    Carry(minus_b1, [&](size_t i) {
      return Simd::Sub(Simd::Splat(kOffset.limb[i]), Read(b1)[i]);
    });
    LoopedSumOfProducts<2>(re, {Read(a0), Read(a1)}, {Read(b0), minus_b1});
    LoopedSumOfProducts<2>(im, {Read(a0), Read(a1)}, {Read(b1), Read(b0)});
  }
  static void Square2(Limbs& re, Limbs& im, const Limbs& a0, const Limbs& a1)
    requires kLooped
  {
    Mul2(re, im, a0, a1, a0, a1);
  }

  // Takes three products, in Gauss's arrangement, as in the assembly.
  static void Mul2(Limbs& re, Limbs& im, const Limbs& a0, const Limbs& a1,
                   const Limbs& b0, const Limbs& b1) {
    const auto minus_b_sum = [&](size_t i) {
      return Simd::Sub(Simd::Splat(kOffset.limb[i]), Sum(b0, b1)(i));
    };
    Vector shared[2 * kN];
    if constexpr (kN <= kLongestRow) {
      Schoolbook<kN>(shared, CarriedRows(Sum(a0, a1)), Read(b0));
      const auto plus = [&](size_t i) { return shared[i]; };
      Interleaved(re, CarriedRows(minus_b_sum), Read(a1), plus);
      Interleaved(im, CarriedRows(Difference(b1, b0, kOffset)), Read(a0), plus);
    } else {
      Vector a_sum[kN], first[kN], second[kN];
      Carry(a_sum, Sum(a0, a1));
      Carry(first, minus_b_sum);
      Product<kN>(shared, a_sum, Read(b0));
      Carry(second, Difference(b1, b0, kOffset));
      MulReduce<true>(re, Read(a1), first, shared);
      MulReduce<true>(im, Read(a0), second, shared);
    }
  }

  // Takes three squares, which cost less than two products. Adding p R / 2
  // keeps the real part from going negative.
  static void Square2(Limbs& __restrict re, Limbs& __restrict im,
                      const Limbs& a0, const Limbs& a1) {
    static constexpr auto kShiftedOffset =
        P::Multiple(uint64_t{1} << (kBits - 1));
    Vector sum[kN], real[2 * kN], imaginary[2 * kN], both[2 * kN];
    Carry(sum, Sum(a0, a1));
    WideSquare(real, Read(a0));
    WideSquare(imaginary, Read(a1));
    WideSquare(both, sum);
    Reduce(re, [&](size_t i) {
      const Vector column = Simd::Sub(real[i], imaginary[i]);
      if (i + 1 < kN) return column;
      return Simd::Add(
          column,
          Simd::Splat(BitsAt(kShiftedOffset, (i + 1 - kN) * kBits, kBits)));
    });
    Reduce(im, [&](size_t i) {
      return Simd::Sub(both[i], Simd::Add(real[i], imaginary[i]));
    });
  }

 private:
  template <class, class>
  friend class TwinKernels;

  // At worst a column has 2 kN terms from a sum, kN from the other product and
  // kN from the reduction. Karatsuba's own sums may wrap, and wrap back.
  static_assert(4 * kN < uint64_t{1} << (62 - kBits),
                "the prime is too long for this multiplier");

  static constexpr Stored MultipleOfP(uint64_t k, uint64_t plus = 0) {
    auto n = P::Multiple(k);
    AddWords(n, n, {plus});
    return Backend::FromInteger(n);
  }
  // This many limbs at the bottom of p + 1 are zero.
  static constexpr size_t kZeros = TrailingOnesVartime(P::kValue) / kBits;
  // A reduction adds multiples of this, which is p + 1 if it has such limbs, or
  // else p.
  static constexpr Stored kModulus = MultipleOfP(1, kZeros > 0 ? 1 : 0);
  static constexpr Stored kOffset = MultipleOfP(uint64_t{2} * kMaxFactor);

  [[gnu::always_inline]] static Vector LowBitsOf(const Vector& column) {
    return Simd::And(column, Simd::Splat((uint64_t{1} << kBits) - 1));
  }

  // A product of limbs comes in two halves, each for its own column.
  [[gnu::always_inline]] static void MulAdd(Vector* columns, const Vector& a,
                                            const Vector& b) {
    columns[0] = Simd::MulAddLow52(columns[0], a, b);
    columns[1] = Simd::MulAddHigh52(columns[1], a, b);
  }

  // Turns columns into limbs as the rows of a product ask for them, in order,
  // so that the carries hide behind the multiplications.
  template <class Column>
  static auto CarriedRows(Column column) {
    return [column, limb = Vector()](size_t i) mutable {
      limb = i == 0 ? column(0)
                    : Simd::Add(column(i), Simd::ShiftRightSigned(limb, kBits));
      return limb;
    };
  }
  static auto Rows(const Vector* a) {
    return [a](size_t i) { return a[i]; };
  }

  // Adds row i of a product, whose other factor is b.
  template <size_t kCount>
  [[gnu::always_inline]] static void AddRow(Vector* columns, size_t i,
                                            const Vector& limb,
                                            const Vector* b) {
#pragma unroll
    for (size_t j = 0; j < kCount; ++j) MulAdd(&columns[i + j], limb, b[j]);
  }

  // Fills 2 kCount columns.
  template <size_t kCount, class Row>
  [[gnu::always_inline]] static void Schoolbook(Vector* __restrict out, Row row,
                                                const Vector* b) {
    Vector columns[2 * kCount];
#pragma unroll
    for (Vector& column : columns) column = Simd::Splat(0);
#pragma unroll
    for (size_t i = 0; i < kCount; ++i) {
      AddRow<kCount>(columns, i, row(i), b);
      out[i] = columns[i];
    }
#pragma unroll
    for (size_t i = kCount; i < 2 * kCount; ++i) out[i] = columns[i];
  }

  // Does the same, by Karatsuba where a row would be too long.
  template <size_t kCount>
  [[gnu::always_inline]] static void Product(Vector* __restrict out,
                                             const Vector* a, const Vector* b) {
    if constexpr (kCount <= kLongestRow) {
      Schoolbook<kCount>(out, Rows(a), b);
    } else {
      // The upper half is the longer, and has the headroom in its top limb, so
      // that the sum of both is no longer than it.
      constexpr size_t kLow = (kCount - 1) / 2;
      constexpr size_t kHigh = kCount - kLow;
      static_assert(kCount == kN, "a lower half has no headroom");
      Vector a_sum[kHigh], b_sum[kHigh], middle[2 * kHigh];
      const auto halves = [](const Vector* x) {
        return [x](size_t i) {
          return i < kLow ? Simd::Add(x[i], x[kLow + i]) : x[kLow + i];
        };
      };
      Carry<kHigh>(a_sum, halves(a));
      Carry<kHigh>(b_sum, halves(b));
      Product<kLow>(out, a, b);
      Product<kHigh>(out + 2 * kLow, a + kLow, b + kLow);
      Product<kHigh>(middle, a_sum, b_sum);
#pragma unroll
      for (size_t i = 0; i < 2 * kHigh; ++i) {
        middle[i] = Simd::Sub(middle[i], out[2 * kLow + i]);
        if (i < 2 * kLow) middle[i] = Simd::Sub(middle[i], out[i]);
      }
#pragma unroll
      for (size_t i = 0; i < 2 * kHigh; ++i)
        out[kLow + i] = Simd::Add(out[kLow + i], middle[i]);
    }
  }

  // Squares a number, taking each cross product once.
  [[gnu::always_inline]] static void SquareInto(Vector* __restrict out,
                                                const Vector* a) {
    Vector columns[2 * kN];
#pragma unroll
    for (Vector& column : columns) column = Simd::Splat(0);
#pragma unroll
    for (size_t i = 0; i < kN; ++i) {
#pragma unroll
      for (size_t j = i + 1; j < kN; ++j) MulAdd(&columns[i + j], a[i], a[j]);
      Vector done[] = {Simd::Add(columns[2 * i], columns[2 * i]),
                       Simd::Add(columns[2 * i + 1], columns[2 * i + 1])};
      MulAdd(done, a[i], a[i]);
      out[2 * i] = done[0];
      out[2 * i + 1] = done[1];
    }
  }
  [[gnu::noinline]] static void WideSquare(Vector* __restrict out,
                                           const Vector* a) {
    SquareInto(out, a);
  }

  // Takes one step of Montgomery's reduction. It adds the multiple of p that
  // clears the lowest column, and carries what is left of it into the next.
  [[gnu::always_inline]] static void ClearLowestColumn(Vector* columns) {
    const auto carry = [&]() __attribute__((always_inline)) {
      columns[1] =
          Simd::Add(columns[1], Simd::ShiftRightSigned(columns[0], kBits));
    };
    Vector quotient = columns[0];
    if constexpr (kZeros > 0) {
      // As in the assembly, the column is its own quotient, and is dropped.
      carry();
    } else {
      constexpr uint64_t kFactor = 0 - InverseModWord(P::kValue[0]);
      Vector product[] = {Simd::Splat(0), Simd::Splat(0)};
      MulAdd(product, quotient, Simd::Splat(kFactor));
      quotient = product[0];
    }
    // The multiplier ignores the quotient's upper bits by itself.
    // p + 1 has a bit more than p if p is all ones.
    constexpr size_t kTop = P::kBits / kBits;
#pragma unroll
    for (size_t j = kZeros; j <= kTop; ++j)
      MulAdd(&columns[j], quotient, Simd::Splat(kModulus.limb[j]));
    if constexpr (kZeros == 0) carry();
  }

  // Computes out = (a[0] b[0] + a[1] b[1] + ...) / R, for numbers of any
  // length.
  template <size_t kTerms>
  [[gnu::noinline]] static void LoopedSumOfProducts(
      Limbs& __restrict out, const Vector* const (&a)[kTerms],
      const Vector* const (&b)[kTerms]) {
    Vector columns[2 * kN];
    for (Vector& column : columns) column = Simd::Splat(0);
#pragma nounroll
    for (size_t i = 0; i < kN; ++i) {
#pragma nounroll
      for (size_t term = 0; term < kTerms; ++term)
        AddRow<kN>(columns, i, a[term][i], b[term]);
      ClearLowestColumn(&columns[i]);
    }
    Carry(Write(out), [&](size_t i) { return columns[kN + i]; });
  }

  // Computes out = (column(0) to column(2 kN - 1)) / R, where add_row(columns,
  // i) first adds what is still due from column i on.
  template <class Column, class Pending = decltype([](Vector*, size_t) {})>
  [[gnu::always_inline]] static void Reduce(Limbs& out, Column column,
                                            Pending add_row = {}) {
    Vector sum[2 * kN];
#pragma unroll
    for (size_t i = 0; i < kN; ++i) sum[i] = column(i);
#pragma unroll
    for (size_t i = 0; i < kN; ++i) {
      sum[kN + i] = column(kN + i);
      add_row(sum, i);
      ClearLowestColumn(&sum[i]);
    }
    Carry(Write(out), [&](size_t i) { return sum[kN + i]; });
  }

  // Computes out = (row b + plus) / R, reduced after every row.
  template <class Row, class Column>
  [[gnu::always_inline]] static void Interleaved(Limbs& __restrict out, Row row,
                                                 const Vector* b, Column plus) {
    Reduce(out, plus,
           [&](Vector* sum, size_t i) __attribute__((always_inline)) {
             AddRow<kN>(sum, i, row(i), b);
           });
  }

  // Computes out = (a b + plus) / R.
  template <bool kPlus>
  [[gnu::noinline]] static void MulReduce(Limbs& __restrict out,
                                          const Vector* a, const Vector* b,
                                          const Vector* plus) {
    if constexpr (kN <= kLongestRow) {
      Interleaved(out, Rows(a), b,
                  [&](size_t i) { return kPlus ? plus[i] : Simd::Splat(0); });
    } else {
      Vector product[2 * kN];
      Product<kN>(product, a, b);
      Reduce(out, [&](size_t i) {
        return kPlus ? Simd::Add(product[i], plus[i]) : product[i];
      });
    }
  }
};

template <class P, class Simd>
void VectorBackend<P, Simd>::Broadcast(Limbs& out, const Stored& a) {
#pragma unroll
  for (size_t i = 0; i < kLimbs; ++i)
    VectorKernels<P, Simd>::Write(out)[i] = Simd::Splat(a.limb[i]);
}

template <class P, class Simd>
void VectorBackend<P, Simd>::Add(Limbs& __restrict out, const Limbs& a,
                                 const Limbs& b) {
  using K = VectorKernels<P, Simd>;
  K::Carry(K::Write(out), K::Sum(a, b));
}

template <class P, class Simd>
void VectorBackend<P, Simd>::Sub(Limbs& __restrict out, const Limbs& a,
                                 const Limbs& b, const Stored& offset) {
  using K = VectorKernels<P, Simd>;
  K::Carry(K::Write(out), K::Difference(a, b, offset));
}

template <class P, class Simd>
void VectorBackend<P, Simd>::Swap(uint64_t lanes, Limbs& a, Limbs& b) {
  using K = VectorKernels<P, Simd>;
#pragma unroll
  for (size_t i = 0; i < kLimbs; ++i) {
    const auto first = K::Read(a)[i];
    const auto second = K::Read(b)[i];
    K::Write(a)[i] = Simd::Blend(lanes, second, first);
    K::Write(b)[i] = Simd::Blend(lanes, first, second);
  }
}

template <class P, class Simd>
void VectorBackend<P, Simd>::LookUp(Limbs& out, std::span<const Stored> table,
                                    const uint64_t* lanes) {
  typename Simd::Vector chosen[kLimbs] = {};
  for (size_t i = 0; i < table.size(); ++i) {
    const auto mask = Simd::LaneMask(lanes[i]);
#pragma unroll
    for (size_t j = 0; j < kLimbs; ++j)
      chosen[j] =
          Simd::Or(chosen[j], Simd::And(mask, Simd::Splat(table[i].limb[j])));
  }
#pragma unroll
  for (size_t j = 0; j < kLimbs; ++j)
    VectorKernels<P, Simd>::Write(out)[j] = chosen[j];
}

template <class P, class Simd>
void VectorBackend<P, Simd>::Mul(Limbs& out, const Limbs& a, const Limbs& b) {
  VectorKernels<P, Simd>::Mul(out, a, b);
}

template <class P, class Simd>
void VectorBackend<P, Simd>::Square(Limbs& out, const Limbs& a) {
  VectorKernels<P, Simd>::Square(out, a);
}

template <class P, class Simd>
void VectorBackend<P, Simd>::Mul2(Limbs& re, Limbs& im, const Limbs& a0,
                                  const Limbs& a1, const Limbs& b0,
                                  const Limbs& b1) {
  VectorKernels<P, Simd>::Mul2(re, im, a0, a1, b0, b1);
}

template <class P, class Simd>
void VectorBackend<P, Simd>::Square2(Limbs& re, Limbs& im, const Limbs& a0,
                                     const Limbs& a1) {
  VectorKernels<P, Simd>::Square2(re, im, a0, a1);
}

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_AVX512_VECTOR_KERNELS_H_
