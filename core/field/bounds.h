// How large unreduced field elements may grow, as multiples of p. The limits
// are the same for every back end, and checked at compile time.

#ifndef ISOKEX_CORE_FIELD_BOUNDS_H_
#define ISOKEX_CORE_FIELD_BOUNDS_H_

namespace isokex {

// Every back end's Montgomery radix R exceeds this many times p, so a sum of
// products below kHeadroom * p^2 reduces to less than 2p. p503 sets the limit.
inline constexpr int kHeadroom = 1000;

// The bound of every product and square.
inline constexpr int kReduced = 2;

inline constexpr int kMaxFactor = 16;

// The worst case is the assembly's
// (a0 + a1) b0 + a0 (b1 - b0 + 2 kMaxFactor p).
constexpr bool ProductFits(int a, int b) {
  return a <= kMaxFactor && b <= kMaxFactor &&
         2 * a * b + a * (b + 2 * kMaxFactor) <= kHeadroom;
}

// (a0 + a1) (a0 - a1 + kMaxFactor p).
constexpr bool SquareFits(int a) {
  return a <= kMaxFactor && 2 * a * (a + kMaxFactor) <= kHeadroom;
}

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_BOUNDS_H_
