// This file sums products of limbs exactly, in vectors of doubles of any width.
//
// A long number is a row of columns, each an integer that is worth 2^b times
// the one before. Every value here is an integer below 2^(53 + b), and 2^-b
// scales only multiples of 2^b. So no value is subnormal, and no instruction's
// time depends on its operands.

#ifndef ISOKEX_CORE_FIELD_FMA_COLUMNS_H_
#define ISOKEX_CORE_FIELD_FMA_COLUMNS_H_

#include <cstdint>

#ifdef __FAST_MATH__
#error "The sums are exact only if each is rounded as it is written."
#endif

namespace isokex::fma {

template <int kLanes, int kBits>
struct Columns {
  // NOLINTNEXTLINE(modernize-use-using): the size is a template's argument.
  typedef double Vector __attribute__((vector_size(8 * kLanes), may_alias));

  // The last place of any double near this is worth 2^b.
  static constexpr double kPivot =
      0x1.8p52 * static_cast<double>(uint64_t{1} << kBits);
  static constexpr double kInverseUnit =
      1 / static_cast<double>(uint64_t{1} << kBits);
  // Adding this changes no double, so the compiler leaves the sum out.
  static constexpr double kNothing = -0.0;
  // So many sums hide the latency of a multiply-add, and fit 16 registers.
  static constexpr int kGroup = 6;

  [[gnu::always_inline]] static Vector Splat(double a) { return a - Vector{}; }
  [[gnu::always_inline]] static Vector Fma(Vector a, Vector b, Vector c) {
    return __builtin_elementwise_fma(a, b, c);
  }

  // Keeps the compiler from sharing loads among rows, for which it would need
  // more registers than there are.
  template <class T>
  [[gnu::always_inline]] static const T* Fresh(const T* pointer) {
    __asm__ volatile("" : "+r"(pointer));
    return pointer;
  }

  // This is a column in the making, which is worth high - kPivot + low.
  struct Sum {
    // The first multiply-add rounds the product to a multiple of 2^b, and the
    // second finds what that lost.
    [[gnu::always_inline]] void Add(Vector x, Vector y) {
      const Vector next = Fma(x, y, high);
      low += Fma(x, y, high - next);
      high = next;
#if !__has_feature(memory_sanitizer)  // MSan stops at any assembly.
      // Left to itself, the compiler reorders the sums and spills them.
      __asm__ volatile("" : "+v"(high), "+v"(low));
#endif
    }

    Vector high = Splat(kPivot);
    Vector low = Splat(kNothing);
  };

  // Turns sums into columns, from the lowest up.
  struct Joiner {
    [[gnu::always_inline]] Vector operator()(const Sum& sum) {
      const Vector column = Fma(passed, Splat(kInverseUnit), sum.low);
      passed = sum.high - kPivot;
      return column;
    }
    // Adds what the last sum passed on to a column that has no products.
    [[gnu::always_inline]] Vector Last(Vector column) const {
      return Fma(passed, Splat(kInverseUnit), column);
    }

    Vector passed = Splat(kNothing);
  };

  // Turns columns into limbs, from the lowest up. A carry does not ripple: each
  // column is split before it gains the carry from below.
  struct Carrier {
    [[gnu::always_inline]] Vector operator()(Vector column) {
      const Vector top = (column + kPivot) - kPivot;
      const Vector limb = Last(column - top);
      passed = top;
      return limb;
    }
    // The top limb keeps all that is left.
    [[gnu::always_inline]] Vector Last(Vector column) const {
      return Fma(passed, Splat(kInverseUnit), column);
    }

    Vector passed = Splat(kNothing);
  };

  // Writes column(0) to column(kCount - 1) as limbs.
  template <int kCount, class Column>
  [[gnu::always_inline]] static void Carry(Vector* out, Column column) {
    Carrier carry;
#pragma unroll
    for (int i = 0; i + 1 < kCount; ++i) out[i] = carry(column(i));
    out[kCount - 1] = carry.Last(column(kCount - 1));
  }

  // Calls term(i, k, x(i), y(k - i)) for the rows i from kFirstRow up to
  // kEndRow, and for kCount columns k from kFirst on. Each column gets its rows
  // in order. Two rows at a time share what `y` loads through `source`.
  template <int kFirstRow, int kEndRow, int kFirst, int kCount, class T,
            class X, class Y, class Term>
  [[gnu::always_inline]] static void Sweep(const T*& source, X x, Y y,
                                           Term term) {
    InGroups<kFirstRow, kEndRow, 2>(
        [&]<int kRow, int kRows>() __attribute__((always_inline)) {
          source = Fresh(source);
          Vector xs[kRows];
#pragma unroll
          for (int i = 0; i < kRows; ++i) xs[i] = x(kRow + i);
#pragma unroll
          for (int diagonal = kCount - 1; diagonal > -kRows; --diagonal) {
            const Vector shared = y(kFirst + diagonal - kRow);
#pragma unroll
            for (int i = 0; i < kRows; ++i) {
              if (diagonal + i >= 0 && diagonal + i < kCount)
                term(kRow + i, kFirst + diagonal + i, xs[i], shared);
            }
          }
        });
  }

  // Cuts the numbers from kFirst up to kEnd evenly into groups of at most
  // kMost, and calls group<first, count>() for each in turn.
  template <int kFirst, int kEnd, int kMost = kGroup, class Group>
  [[gnu::always_inline]] static void InGroups(Group group) {
    if constexpr (kFirst < kEnd) {
      constexpr int kGroups = (kEnd - kFirst + kMost - 1) / kMost;
      constexpr int kCount = (kEnd - kFirst + kGroups - 1) / kGroups;
      group.template operator()<kFirst, kCount>();
      InGroups<kFirst + kCount, kEnd, kMost>(group);
    }
  }
};

}  // namespace isokex::fma

#endif  // ISOKEX_CORE_FIELD_FMA_COLUMNS_H_
