// This file has the products of PackedBackend, for primes of SIDH's shape.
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
  using In = PartsOf<const Limbs>;
  using Out = PartsOf<Limbs>;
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
    Product product = {Interleaved(Read(a0), Read(a1)),
                       Rows(Interleaved(Read(b0), Read(b1)))};
    Separate(out0, out1, Reduce(product)[0]);
  }

  ISOKEX_INLINE static void Mul(Limbs& out, const Limbs& a, const Limbs& b) {
    FinishedProduct product = {ProductInBothSlots(Read(a), b)};
    Limbs twin;
    Separate(out, twin, Reduce(product)[0]);
  }

  ISOKEX_INLINE static void Mul2(Limbs& re, Limbs& im, const Limbs& a0,
                                 const Limbs& a1, const Limbs& b0,
                                 const Limbs& b1) {
    const GaussFactors f({a0, a1}, {b0, b1});
    Product product = {Interleaved(f.minus_b_sum, f.b_difference),
                       Rows(Interleaved(Read(a1), Read(a0))),
                       ProductInBothSlots(f.a_sum, b0)};
    Separate(re, im, Reduce(product)[0]);
  }

  ISOKEX_INLINE static void Square2(Limbs& re, Limbs& im, const Limbs& a0,
                                    const Limbs& a1) {
    const auto [first, second] = SquareFactors({a0, a1});
    Product square = {first, Rows(second)};
    Separate(re, im, Reduce(square)[0]);
  }

  // Here the even slots serve a b, and the odd ones c d.
  ISOKEX_INLINE static void TwoProducts2(Out ab, Out cd, In a, In b, In c,
                                         In d) {
    const GaussFactors even(a, b), odd(c, d);
    Product shared = {Interleaved(even.a_sum, odd.a_sum),
                      Rows(Interleaved(Read(b.re), Read(d.re)))};
#pragma unroll
    for (int row = 0; row < kN; ++row) shared.AddRow(row);
    // Joined, the halves take fewer registers.
#pragma unroll
    for (int i = 0; i < 2 * kHalf; ++i) {
      shared.columns.low[i] = Joined(shared.columns, i);
      shared.columns.high[i] = Zero();
    }
    Product real = {Interleaved(even.minus_b_sum, odd.minus_b_sum),
                    Rows(Interleaved(Read(a.im), Read(c.im))), shared.columns};
    Product imaginary = {Interleaved(even.b_difference, odd.b_difference),
                         Rows(Interleaved(Read(a.re), Read(c.re))),
                         shared.columns};
    const auto [re, im] = Reduce(real, imaginary);
    Separate(ab.re, cd.re, re);
    Separate(ab.im, cd.im, im);
  }

  ISOKEX_INLINE static void TwoSquares2(Out aa, Out bb, In a, In b) {
    const std::array of_a = SquareFactors(a), of_b = SquareFactors(b);
    Product first = {of_a[0], Rows(of_a[1])};
    Product second = {of_b[0], Rows(of_b[1])};
    const auto squares = Reduce(first, second);
    Separate(aa.re, aa.im, squares[0]);
    Separate(bb.re, bb.im, squares[1]);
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

  // A Pair is two numbers whose limbs alternate.
  using Pair = std::array<Vector, kHalf>;

  struct Columns {
    Vector low[2 * kHalf];
    Vector high[2 * kHalf];
  };

  // Returns a multiple of p, in limbs from which those of `terms` numbers can
  // be taken. The numbers' types add up to at most `bound`.
  static constexpr Stored Minuend(uint64_t bound, uint64_t terms) {
    Stored n = Backend::FromInteger(P::Multiple(Backend::kSlack * bound));
    int64_t lent = 0;
    for (int i = 0; i < kN; ++i) {
      auto limb = static_cast<int64_t>(n.limb[i]) - lent;
      for (lent = 0;
           i + 1 < kN && limb < static_cast<int64_t>(terms * kMaxLimb); ++lent)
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

  // Takes one product for the price of half a pair: the even slots take the
  // even rows, and the odd slots the odd ones. Both then get the sum.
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

  // This is a factor in memory. A load spreads a row's limbs for nothing, where
  // a shuffle would compete with the arithmetic.
  struct Rows {
    ISOKEX_INLINE explicit Rows(const Pair& factor) {
#pragma unroll
      for (int i = 0; i < kHalf; ++i) Simd::Store(&limbs[8 * i], factor[i]);
      Simd::KeepInMemory(limbs);
    }
    alignas(64) uint64_t limbs[8 * kHalf];
  };

  // This stands for a b + columns, whose rows Reduce adds as it comes to them.
  struct Product {
    ISOKEX_INLINE void AddRow(int row) {
      PairKernels::AddRow(
          columns, kStart + row, Simd::SplatPair(&b.limbs[2 * row]), kN,
          [&](int shift, int block) ISOKEX_INLINE {
            return MovedUp(block > 0 ? a[block - 1] : Zero(),
                           block < kHalf ? a[block] : Zero(), 2 * shift);
          });
    }

    Pair a;
    const Rows& b;
    Columns columns = ZeroColumns();
  };
  struct FinishedProduct {
    void AddRow(int /*row*/) {}
    Columns columns;
  };

  // These are the factors of three products in Gauss's arrangement, as in the
  // assembly.
  struct GaussFactors {
    static constexpr Stored kForSum = Minuend(2 * kMaxFactor, 2);
    static constexpr Stored kForOne = Minuend(kMaxFactor, 1);

    ISOKEX_INLINE GaussFactors(In a, In b)
        : a_sum(AsFactor<2 * kMaxLimb>(Sum(Read(a.re), Read(a.im)))),
          minus_b_sum(AsFactor<Largest(kForSum)>(
              Difference(Difference(Read(kForSum), Read(b.re)), Read(b.im)))),
          b_difference(AsFactor<Largest(kForOne) + kMaxLimb>(
              Sum(Difference(Read(kForOne), Read(b.re)), Read(b.im)))) {}

    Number a_sum, minus_b_sum, b_difference;
  };

  // Returns the factors of (re + im)(re - im) + 2 re im i.
  ISOKEX_INLINE static std::array<Pair, 2> SquareFactors(In a) {
    static constexpr Stored kForOne = Minuend(kMaxFactor, 1);
    const Number re = Read(a.re), im = Read(a.im);
    const Number sum = AsFactor<2 * kMaxLimb>(Sum(re, im));
    const Number twice = AsFactor<2 * kMaxLimb>(Sum(re, re));
    const Number difference = AsFactor<Largest(kForOne) + kMaxLimb>(
        Difference(Sum(Read(kForOne), re), im));
    return {Interleaved(difference, twice), Interleaved(sum, im)};
  }

  // The modulus is stored as the limbs of p + 1 above its zero ones, each
  // twice, between zeros.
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

  ISOKEX_INLINE static Vector Joined(const Columns& columns, int block) {
    return Simd::Add(columns.low[block],
                     Simd::ShiftLeft(columns.high[block], 52 - kBits));
  }

  // Runs Montgomery's reduction, a block at a time. Several products take
  // turns, so that one has rows to add while another waits for its quotient.
  template <class... Products>
  ISOKEX_INLINE static std::array<Pair, sizeof...(Products)> Reduce(
      Products&... products) {
    alignas(64) static constexpr auto kShifted = kModulus;
    const auto modulus = [](int shift, int block) ISOKEX_INLINE {
      return Simd::Load(&kShifted[shift][8 * block], 8);
    };
    constexpr int kCount = sizeof...(Products);
    const std::array all = {&products...};
    Vector carries[kCount];
    std::array<Pair, kCount> results;
#pragma unroll
    for (Vector& carry : carries) carry = Zero();
#pragma unroll
    for (int block = 0; block < kHalf; ++block) {
      const int first = std::max(kStart, 4 * block);
      Vector quotients[kCount];
#pragma unroll
      for (int i = 0; i < kCount; ++i) {
#pragma unroll
        for (int column = first; column < 4 * block + 4; ++column)
          all[i]->AddRow(column - kStart);
        quotients[i] = Carry(Joined(all[i]->columns, block), carries[i], 2);
      }
#pragma unroll
      for (int column = first; column < 4 * block + 4; ++column) {
#pragma unroll
        for (int i = 0; i < kCount; ++i) {
          AddRow(all[i]->columns, column + kZeros,
                 Shuffle(quotients[i], quotients[i],
                         [=](int slot) { return 2 * (column % 4) + slot % 2; }),
                 kModulusLimbs, modulus);
        }
      }
    }
#pragma unroll
    for (int i = 0; i < kCount; ++i) {
#pragma unroll
      for (int block = 0; block < kHalf; ++block) {
        results[i][block] =
            Carry(Joined(all[i]->columns, kHalf + block), carries[i], 2);
      }
    }
    return results;
  }

  ISOKEX_INLINE static void Separate(Limbs& even, Limbs& odd,
                                     const Pair& both) {
    const auto part = [&](int parity) ISOKEX_INLINE {
      return Base::template Vectors<2>([&](int i) ISOKEX_INLINE {
        return Shuffle(both[2 * i],
                       2 * i + 1 < kHalf ? both[2 * i + 1] : Zero(),
                       [=](int slot) { return 2 * slot + parity; });
      });
    };
    Write(even, part(0));
    Write(odd, part(1));
  }
};

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_PACKED_PAIR_KERNELS_H_
