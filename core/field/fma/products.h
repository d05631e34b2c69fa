// This file multiplies rows of limbs into rows of columns, twice as long.
//
// Each function is compiled once for a length, and is shared by all callers. A
// product takes five or six instructions, so code that outgrows the cache of
// decoded instructions runs at the pace of the decoder.

#ifndef ISOKEX_CORE_FIELD_FMA_PRODUCTS_H_
#define ISOKEX_CORE_FIELD_FMA_PRODUCTS_H_

#include "core/field/fma/columns.h"
#include "core/field/fma/limb_plan.h"

namespace isokex::fma {

template <int kLanes, int kBits>
class Products {
 public:
  using C = Columns<kLanes, kBits>;
  using Vector = typename C::Vector;

  // Computes out = a b. Adding zeros costs less than more code would.
  template <int kLength>
  static void Mul(Vector* out, const Vector* a, const Vector* b) {
    static constexpr Vector kZeros[2 * kLength] = {};
    MulAdd<kLength>(out, a, b, kZeros);
  }
  // Computes out = a b + plus. `out` may be `plus`.
  template <int kLength>
  static void MulAdd(Vector* out, const Vector* a, const Vector* b,
                     const Vector* plus) {
    Product<kLength, false, true>(out, a, b, plus);
  }
  // Computes out = a^2.
  template <int kLength>
  static void Square(Vector* out, const Vector* a) {
    Product<kLength, true, false>(out, a, a, nullptr);
  }

 private:
  // Multiplies by the schoolbook, a group of sums at a time. Sum k takes column
  // k up to row k, and then column kLength + k, so that every row has work for
  // every sum. A square takes each cross product once, with one factor doubled.
  template <int kLength, bool kSquare, bool kPlus>
    requires(kLength <= kLongestTile)
  [[gnu::noinline]] static void Product(Vector* out, const Vector* a,
                                        const Vector* b, const Vector* plus) {
    const auto start = [&](int k) {
      return kPlus ? plus[k] : C::Splat(C::kNothing);
    };
    typename C::Joiner lower, upper;
    C::template InGroups<0, kLength>(
        [&]<int kFirst, int kCount>() __attribute__((always_inline)) {
          typename C::Sum sums[kCount];
#pragma unroll
          for (int k = 0; k < kCount; ++k) sums[k].low = start(kFirst + k);
          const auto term = [&](int i, int k, Vector x, Vector y)
                                __attribute__((always_inline)) {
                                  const int j = (k - i + kLength) % kLength;
                                  typename C::Sum& sum = sums[k - kFirst];
                                  if (!kSquare || i <= j)
                                    sum.Add(kSquare && i == j ? y : x, y);
                                  if (i != k) return;
                                  out[k] = lower(sum);
                                  sum = {.low = start(k + kLength)};
                                };
          C::template Sweep<0, kLength, kFirst, kCount>(
              b, [&](int i) { return kSquare ? b[i] + b[i] : a[i]; },
              [&](int j) { return b[(j + kLength) % kLength]; }, term);
#pragma unroll
          for (int k = kFirst; k < kFirst + kCount; ++k) {
            const auto& sum = sums[k - kFirst];
            out[kLength + k] =
                k + 1 < kLength ? upper(sum) : upper.Last(sum.low);
          }
        });
    out[kLength] = lower.Last(out[kLength]);
  }

  // Multiplies by Karatsuba's method. The two middle quarters share a sum.
  template <int kLength, bool kSquare, bool kPlus>
    requires(kLength > kLongestTile)
  [[gnu::noinline]] static void Product(Vector* out, const Vector* a,
                                        const Vector* b, const Vector* plus) {
    constexpr int kLow = (kLength + 1) / 2, kHigh = kLength - kLow;
    Vector a_sum[kLow], b_sum[kLow], low[2 * kLow], high[2 * kHigh],
        middle[2 * kLow];
#pragma unroll
    for (int i = 0; i < kLow; ++i) {
      a_sum[i] = i < kHigh ? a[i] + a[kLow + i] : a[i];
      if (!kSquare) b_sum[i] = i < kHigh ? b[i] + b[kLow + i] : b[i];
    }
    Product<kLow, kSquare, false>(low, a, b, nullptr);
    Product<kHigh, kSquare, false>(high, a + kLow, b + kLow, nullptr);
    Product<kLow, kSquare, false>(middle, a_sum, kSquare ? a_sum : b_sum,
                                  nullptr);
    const auto write = [&](int k, Vector column) {
      out[k] = kPlus ? column + plus[k] : column;
    };
#pragma unroll
    for (int i = 0; i < kLow; ++i) {
      const Vector shared = low[kLow + i] - high[i];
      Vector third = middle[kLow + i] - shared;
      if (kLow + i < 2 * kHigh) {
        third -= high[kLow + i];
        write(3 * kLow + i, high[kLow + i]);
      }
      write(i, low[i]);
      write(kLow + i, middle[i] - low[i] + shared);
      write(2 * kLow + i, third);
    }
  }
};

}  // namespace isokex::fma

#endif  // ISOKEX_CORE_FIELD_FMA_PRODUCTS_H_
