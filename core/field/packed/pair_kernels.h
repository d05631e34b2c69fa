// The products of PackedBackend, for primes of SIDH's shape.
//
// Products are taken two at a time. Their limbs alternate, so that a vector
// holds a block: four limbs of each. The multiplier gives a product of limbs in
// two halves, which are summed apart, and joined when a block is complete.

#ifndef ISOKEX_CORE_FIELD_PACKED_PAIR_KERNELS_H_
#define ISOKEX_CORE_FIELD_PACKED_PAIR_KERNELS_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "core/base/words.h"
#include "core/field/bounds.h"
#include "core/field/packed/packed_backend.h"
#include "core/field/packed/packed_numbers.h"

namespace isokex {

template <class P, class Simd>
class PairKernels : PackedNumbers<P, Simd> {
 public:
  using Backend = PackedBackend<P, Simd>;
  using Limbs = typename Backend::Limbs;
  using Stored = typename Backend::Stored;
  using Vector = typename Simd::Vector;
  using Base = PackedNumbers<P, Simd>;
  using Base::Carried, Base::Carry, Base::Difference, Base::MovedUp, Base::Read,
      Base::Shuffle, Base::Sum, Base::Write, Base::Zero;
  using typename Base::Number;
  static_assert(Backend::kVectors == 2,
                "the prime must fill more than one vector, and less than two");

  ISOKEX_INLINE static void MulBoth(Limbs& out0, Limbs& out1, const Limbs& a0,
                                    const Limbs& a1, const Limbs& b0,
                                    const Limbs& b1) {
    Finish(out0, out1, ZeroColumns(), Interleaved(Read(a0), Read(a1)),
           Interleaved(Read(b0), Read(b1)));
  }

  ISOKEX_INLINE static void Mul(Limbs& out, const Limbs& a, const Limbs& b) {
    Columns columns = ProductInBothSlots(Read(a), b);
    Limbs twin;
    Reduce(out, twin, columns, [](int /*row*/) {});
  }

  // Three products, in Gauss's arrangement, as in the assembly.
  ISOKEX_INLINE static void Mul2(Limbs& re, Limbs& im, const Limbs& a0,
                                 const Limbs& a1, const Limbs& b0,
                                 const Limbs& b1) {
    static constexpr Stored kForSum = Minuend(2 * kMaxFactor, 2);
    static constexpr Stored kForOne = Minuend(kMaxFactor, 1);
    const Number a_sum = AsFactor<2 * kMaxLimb>(Sum(Read(a0), Read(a1)));
    const Number minus_b_sum = AsFactor<Largest(kForSum)>(
        Difference(Difference(Read(kForSum), Read(b0)), Read(b1)));
    const Number b_difference = AsFactor<Largest(kForOne) + kMaxLimb>(
        Sum(Difference(Read(kForOne), Read(b0)), Read(b1)));
    Finish(re, im, ProductInBothSlots(a_sum, b0),
           Interleaved(minus_b_sum, b_difference),
           Interleaved(Read(a1), Read(a0)));
  }

  // (a0 + a1)(a0 - a1) + 2 a0 a1 i.
  ISOKEX_INLINE static void Square2(Limbs& re, Limbs& im, const Limbs& a0,
                                    const Limbs& a1) {
    static constexpr Stored kForOne = Minuend(kMaxFactor, 1);
    const Number sum = AsFactor<2 * kMaxLimb>(Sum(Read(a0), Read(a1)));
    const Number twice = AsFactor<2 * kMaxLimb>(Sum(Read(a0), Read(a0)));
    const Number difference = AsFactor<Largest(kForOne) + kMaxLimb>(
        Difference(Sum(Read(kForOne), Read(a0)), Read(a1)));
    Finish(re, im, ZeroColumns(), Interleaved(difference, twice),
           Interleaved(sum, Read(a1)));
  }

 private:
  static constexpr int kN = Backend::kLimbs;
  static constexpr int kBits = Backend::kLimbBits;
  static constexpr uint64_t kUnit = uint64_t{1} << kBits;
  static constexpr uint64_t kMaxLimb = Backend::kMaxLimb;

  // A product begins this far into its first block, so that its upper half,
  // which is the result, begins a block too.
  static constexpr int kStart = (4 - kN % 4) % 4;
  static constexpr int kHalf = (kStart + kN) / 4;

  // A column sums a term from each row of two products and the reduction. The
  // upper halves count 2^(52 - kBits) times, but are small where limbs are.
  static constexpr uint64_t kMaxFactorLimb =
      std::min(uint64_t{1} << 52, 4 * kUnit);
  static_assert(3 * kN *
                    ((DoubleWord{1} << 52) +
                     (DoubleWord{kMaxFactorLimb} * kMaxFactorLimb >> kBits)) <
                Backend::kMaxColumn);

  // A reduction adds multiples of p + 1. Its lowest block is zero, so a whole
  // block of columns is its own quotient.
  static constexpr int kZeros = TrailingOnesVartime(P::kValue) / kBits;
  static_assert(kZeros >= 4, "p + 1 must be a multiple of a large power of 2");

  // Two numbers whose limbs alternate.
  using Pair = std::array<Vector, kHalf>;

  struct Columns {
    Vector low[2 * kHalf];
    Vector high[2 * kHalf];
  };

  // A multiple of p, in limbs from which those of `terms` numbers can be taken.
  // The numbers' types add up to at most `bound`.
  static constexpr Stored Minuend(uint64_t bound, uint64_t terms) {
    Stored n = Backend::FromInteger(P::Multiple(Backend::kSlack * bound));
    int64_t lent = 0;
    for (int i = 0; i < kN; ++i) {
      auto limb = static_cast<int64_t>(n.limb[i]) - lent;
      for (lent = 0; i + 1 < kN && limb < int64_t(terms * kMaxLimb); ++lent)
        limb += kUnit;
      n.limb[i] = limb;
    }
    return n;
  }
  static constexpr uint64_t Largest(const Stored& a) {
    return std::ranges::max(a.limb);
  }

  // Limbs of up to kLargest need a carry only if the multiplier cannot take it.
  template <uint64_t kLargest>
  ISOKEX_INLINE static Number AsFactor(const Number& a) {
    return kLargest < kMaxFactorLimb ? a : Carried(a);
  }

  ISOKEX_INLINE static Pair Interleaved(const Number& even, const Number& odd) {
    return Base::template Vectors<kHalf>([&](int block) ISOKEX_INLINE {
      return Shuffle(even[block / 2], odd[block / 2], [=](int i) {
        return 8 * (i % 2) + 4 * (block % 2) + i / 2;
      });
    });
  }

  ISOKEX_INLINE static Columns ZeroColumns() {
    Columns columns;
#pragma unroll
    for (int i = 0; i < 2 * kHalf; ++i)
      columns.low[i] = columns.high[i] = Zero();
    return columns;
  }

  // Adds a row: `multiplier` times a factor of `length` limbs, from a column
  // on. factor(shift, block) is a block of the factor moved up by some limbs.
  template <class Factor>
  ISOKEX_INLINE static void AddRow(Columns& columns, int column,
                                   const Vector& multiplier, int length,
                                   Factor factor) {
    const int low = column, high = column + 1;
#pragma unroll
    for (int i = 0; i <= kHalf; ++i) {
      if (4 * i < low % 4 + length) {
        Vector& sum = columns.low[low / 4 + i];
        sum = Simd::MulAddLow52(sum, multiplier, factor(low % 4, i));
      }
      if (4 * i < high % 4 + length) {
        Vector& sum = columns.high[high / 4 + i];
        sum = Simd::MulAddHigh52(sum, multiplier, factor(high % 4, i));
      }
    }
  }

  // One product for the price of half a pair: the even slots take the even
  // rows, and the odd slots the odd ones. Both then get the sum.
  ISOKEX_INLINE static Columns ProductInBothSlots(const Number& a,
                                                  const Limbs& b) {
    const auto factor = [&](int shift, int block) ISOKEX_INLINE {
      return Shuffle(a[0], a[1], [=](int i) {
        const int limb = 4 * block + i / 2 - shift - i % 2;
        return limb >= 0 && limb < kN ? limb : kN;
      });
    };
    Columns columns = ZeroColumns();
#pragma unroll
    for (int row = 0; row < kN; row += 2) {
      AddRow(columns, kStart + row, Simd::SplatPair(&b.limb[row]),
             row + 1 < kN ? kN + 1 : kN, factor);
    }
    const auto with_neighbour = [](const Vector& sum) ISOKEX_INLINE {
      return Simd::Add(sum, Shuffle(sum, sum, [](int i) { return i ^ 1; }));
    };
#pragma unroll
    for (int i = 0; i < 2 * kHalf; ++i) {
      columns.low[i] = with_neighbour(columns.low[i]);
      columns.high[i] = with_neighbour(columns.high[i]);
    }
    return columns;
  }

  // The outputs are (columns + a b) / R.
  ISOKEX_INLINE static void Finish(Limbs& out0, Limbs& out1, Columns columns,
                                   const Pair& a, const Pair& b) {
    // A load spreads a row's limbs for nothing, where a shuffle would compete
    // with the arithmetic.
    alignas(64) uint64_t rows[8 * kHalf];
#pragma unroll
    for (int i = 0; i < kHalf; ++i) Simd::Store(&rows[8 * i], b[i]);
    Simd::KeepInMemory(rows);
    const auto factor = [&](int shift, int block) ISOKEX_INLINE {
      return MovedUp(block > 0 ? a[block - 1] : Zero(),
                     block < kHalf ? a[block] : Zero(), 2 * shift);
    };
    Reduce(out0, out1, columns, [&](int row) ISOKEX_INLINE {
      AddRow(columns, kStart + row, Simd::SplatPair(&rows[2 * row]), kN,
             factor);
    });
  }

  // The limbs of p + 1 above its zero ones, each twice, between zeros.
  static constexpr int kModulusLimbs = kN - kZeros;
  static constexpr auto kModulus = [] {
    auto n = P::Multiple(1);
    AddWords(n, n, {1});
    std::array<std::array<uint64_t, 8 * (kHalf + 1)>, 4> shifted{};
    for (int shift = 0; shift < 4; ++shift) {
      for (int i = 0; i < 2 * kModulusLimbs; ++i)
        shifted[shift][2 * shift + i] =
            BitsAt(n, (kZeros + i / 2) * kBits, kBits);
    }
    return shifted;
  }();

  // Montgomery's reduction, a block at a time. add_row(row) first adds what is
  // still due to the columns from kStart + row on.
  template <class Pending>
  ISOKEX_INLINE static void Reduce(Limbs& out0, Limbs& out1, Columns& columns,
                                   Pending add_row) {
    alignas(64) static constexpr auto kShifted = kModulus;
    const auto modulus = [](int shift, int block) ISOKEX_INLINE {
      return Simd::Load(&kShifted[shift][8 * block], 8);
    };
    Vector carries = Zero();
    const auto complete = [&](int block) ISOKEX_INLINE {
      return Carry(Simd::Add(columns.low[block],
                             Simd::ShiftLeft(columns.high[block], 52 - kBits)),
                   carries, 2);
    };
#pragma unroll
    for (int block = 0; block < kHalf; ++block) {
      const int first = std::max(kStart, 4 * block);
#pragma unroll
      for (int column = first; column < 4 * block + 4; ++column)
        add_row(column - kStart);
      const Vector quotient = complete(block);
#pragma unroll
      for (int column = first; column < 4 * block + 4; ++column) {
        AddRow(columns, column + kZeros,
               Shuffle(quotient, quotient,
                       [=](int i) { return 2 * (column % 4) + i % 2; }),
               kModulusLimbs, modulus);
      }
    }
    const Pair result = Base::template Vectors<kHalf>(
        [&](int i) ISOKEX_INLINE { return complete(kHalf + i); });
    const auto part = [&](int parity) ISOKEX_INLINE {
      return Base::template Vectors<2>([&](int i) ISOKEX_INLINE {
        return Shuffle(result[2 * i],
                       2 * i + 1 < kHalf ? result[2 * i + 1] : Zero(),
                       [=](int slot) { return 2 * slot + parity; });
      });
    };
    Write(out0, part(0));
    Write(out1, part(1));
  }
};

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_PACKED_PAIR_KERNELS_H_
