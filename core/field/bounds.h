// This file says how large unreduced field elements may grow, as multiples of
// p.
//
// Sums are not reduced, so a back end's Montgomery radix R must exceed p by a
// factor, the headroom. Then a sum of products below headroom * p^2 reduces to
// less than 2p. Each prime states its headroom, so a formula that compiles for
// one back end compiles for all.

#ifndef ISOKEX_CORE_FIELD_BOUNDS_H_
#define ISOKEX_CORE_FIELD_BOUNDS_H_

namespace isokex {

// This is enough for any two factors up to kMaxFactor.
inline constexpr int kHeadroomForFp = 256;
// This is enough for the formulas over Fp2, and about all that p503 leaves in 8
// words.
inline constexpr int kHeadroomForFp2 = 1000;

// Every product and square has this bound.
inline constexpr int kReduced = 2;

// No factor in Fp2 has a larger bound than this.
inline constexpr int kMaxFactor = 16;

// Returns the headroom that a product in Fp2 takes, for factors with these
// bounds. The worst case is the assembly's (a0 + a1) b0 + a0 (b1 - b0 + 2
// kMaxFactor p).
constexpr int HeadroomOfProduct(int a, int b) {
  return 2 * a * b + a * (b + 2 * kMaxFactor);
}

// Returns the same for a square, which is (a0 + a1) (a0 - a1 + kMaxFactor p).
constexpr int HeadroomOfSquare(int a) { return 2 * a * (a + kMaxFactor); }

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_BOUNDS_H_
