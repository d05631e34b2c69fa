// This file has Montgomery multiplication modulo any odd number, in plain C++.

#ifndef ISOKEX_CORE_FIELD_MODULAR_H_
#define ISOKEX_CORE_FIELD_MODULAR_H_

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "core/base/words.h"

namespace isokex {

// Returns 1 / odd mod 2^64, by Newton's iteration.
constexpr uint64_t InverseModWord(uint64_t odd) {
  uint64_t inverse = odd;
  for (int i = 0; i < 5; ++i) inverse *= 2 - odd * inverse;
  return inverse;
}

// Returns a b / R mod m with R = 2^(64 N), as a number below m + a b / R. It
// needs a + m < R.
template <auto kModulus, size_t N = kModulus.size()>
constexpr Words<N> MontgomeryProduct(const Words<N>& a, const Words<N>& b) {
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

// Does the same for factors below m, as a number below m. It needs 2m < R.
template <auto kModulus, size_t N = kModulus.size()>
constexpr Words<N> ReducedProduct(const Words<N>& a, const Words<N>& b) {
  return ReduceOnce(MontgomeryProduct<kModulus>(a, b), kModulus);
}

// Returns 2^exponent mod m. Squaring keeps the longest primes within the
// compiler's limit on the steps of a constant.
template <auto kModulus, size_t N = kModulus.size()>
constexpr Words<N> PowerOfTwoMod(unsigned exponent) {
  Words<N> power{};
  const auto double_it = [&] {
    AddWords(power, power, power);
    power = ReduceOnce(power, kModulus);
  };
  // Doubling alone is sooner for an exponent near that of R. For any other, it
  // finds R mod m, which is 1 in Montgomery form.
  const bool is_near = exponent <= 64 * N + 64;
  const size_t top = std::min<size_t>(BitLengthVartime(kModulus) - 1,
                                      is_near ? exponent : 64 * N);
  power[top / 64] = uint64_t{1} << top % 64;
  for (size_t i = top; i < (is_near ? exponent : 64 * N); ++i) double_it();
  if (is_near) return power;
  for (int bit = std::bit_width(exponent); bit-- > 0;) {
    power = ReducedProduct<kModulus>(power, power);
    if (exponent >> bit & 1) double_it();
  }
  return ReducedProduct<kModulus>(power, Words<N>{1});
}

// As a variable, each is computed once in a translation unit.
template <auto kModulus, unsigned kExponent>
inline constexpr auto kPowerOfTwoMod = PowerOfTwoMod<kModulus>(kExponent);

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_MODULAR_H_
