// Montgomery multiplication modulo any odd number, in plain C++.

#ifndef ISOKEX_CORE_FIELD_MODULAR_H_
#define ISOKEX_CORE_FIELD_MODULAR_H_

#include <cstddef>
#include <cstdint>

#include "core/base/words.h"

namespace isokex {

// 1 / odd mod 2^64, by Newton's iteration.
constexpr uint64_t InverseModWord(uint64_t odd) {
  uint64_t inverse = odd;
  for (int i = 0; i < 5; ++i) inverse *= 2 - odd * inverse;
  return inverse;
}

// 2^exponent mod m, for m below 2^(64 N - 1).
template <size_t N>
constexpr Words<N> PowerOfTwoMod(int exponent, const Words<N>& m) {
  const int start = BitLengthVartime(m) - 1;
  Words<N> power{};
  const int first = exponent < start ? exponent : start;
  power[first / 64] = uint64_t{1} << first % 64;
  for (int i = first; i < exponent; ++i) {
    AddWords(power, power, power);
    power = ReduceOnce(power, m);
  }
  return power;
}

// a b / R mod m with R = 2^(64 N), as a number below m + a b / R.
// Needs a + m < R.
template <size_t N, Words<N> kModulus>
Words<N> MontgomeryProduct(const Words<N>& a, const Words<N>& b) {
  constexpr uint64_t kFactor = 0 - InverseModWord(kModulus[0]);
  Words<N> total{};
  for (size_t i = 0; i < N; ++i) {
    DoubleWord row = DoubleWord{a[0]} * b[i] + total[0];
    const uint64_t quotient = static_cast<uint64_t>(row) * kFactor;
    DoubleWord reduced =
        DoubleWord{quotient} * kModulus[0] + static_cast<uint64_t>(row);
#pragma unroll
    for (size_t j = 1; j < N; ++j) {
      row = (row >> 64) + DoubleWord{a[j]} * b[i] + total[j];
      reduced = (reduced >> 64) + DoubleWord{quotient} * kModulus[j] +
                static_cast<uint64_t>(row);
      total[j - 1] = static_cast<uint64_t>(reduced);
    }
    total[N - 1] = static_cast<uint64_t>((row >> 64) + (reduced >> 64));
  }
  return total;
}

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_MODULAR_H_
