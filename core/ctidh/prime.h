// CSIDH's primes have the form p = 4 ell_1 ... ell_n - 1, where the ell are
// small odd primes: the degrees of the isogenies that a private key walks.

#ifndef ISOKEX_CORE_CTIDH_PRIME_H_
#define ISOKEX_CORE_CTIDH_PRIME_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/base/words.h"
#include "core/field/bounds.h"
#include "core/field/prime.h"

namespace isokex::ctidh {

// Code that is compiled once for all primes uses these sizes.
inline constexpr size_t kMaxDegrees = 231;
using Number = Words<32>;

// Returns the first odd primes but `left_out`, and then `last`.
template <size_t kCount>
consteval std::array<uint16_t, kCount> FirstDegrees(uint16_t last,
                                                    uint16_t left_out = 0) {
  std::array<uint16_t, kCount> degrees{};
  for (uint16_t n = 3, found = 0; found + 1 < int{kCount}; n += 2) {
    bool is_prime = true;
    for (int d = 3; d * d <= n; d += 2) is_prime = is_prime && n % d != 0;
    if (is_prime && n != left_out) degrees[found++] = n;
  }
  degrees.back() = last;
  return degrees;
}

template <size_t kCount>
consteval Number PrimeOf(const std::array<uint16_t, kCount>& degrees) {
  Number p = {4};
  for (const uint16_t degree : degrees) p = MulWords(p, degree);
  SubWords(p, p, {1});
  return p;
}

template <auto kItsDegrees>
struct CsidhPrime : OddPrime<PrimeOf(kItsDegrees), kHeadroomForFp> {
  static constexpr auto kDegrees = kItsDegrees;
  static_assert(kDegrees.size() <= kMaxDegrees);
};

}  // namespace isokex::ctidh

#endif  // ISOKEX_CORE_CTIDH_PRIME_H_
