// This file chooses how FmaBackend cuts a number into limbs, and proves
// at compile time that no sum of its kernels then loses a bit.
//
// A limb is an integer in a double, of at most 2^(b - 1) in magnitude, plus a
// carry of at most 2^(53 - b). A product of two limbs has the weight 1, and a
// factor that is a sum of two limbs doubles the weight. The product is split
// into a low part of up to 2^(b - 1), and a high part that adds about its
// weight times 2^(b - 2) to the next column (columns.h). So in units of
// 2^(b - 2), it puts a load of 2 plus its weight on the columns.
//
// Both limits below are strict, which leaves more than the carries take.

#ifndef ISOKEX_CORE_FIELD_FMA_LIMB_PLAN_H_
#define ISOKEX_CORE_FIELD_FMA_LIMB_PLAN_H_

#include <algorithm>
#include <bit>

#include "core/base/words.h"
#include "core/field/bounds.h"

namespace isokex::fma {

// Longer products are halved by Karatsuba's method.
inline constexpr int kLongestTile = 13;

struct LimbPlan {
  // This says whether the reduction can use the zero limbs of p + 1. With
  // fewer, each quotient would wait for the one before.
  constexpr bool IsSparse() const { return zeros >= 3; }

  // An element of bound k lies between -k p and k p, times this. Only a dense
  // reduction leaves more than 2p: up to (limbs + 3) p / 4.
  constexpr int Slack() const {
    if (IsSparse()) return 1;
    return static_cast<int>(std::bit_ceil<unsigned>((limbs + 3) / 8 + 1));
  }

  // A column holds integers up to 2^53.
  constexpr int MostLoad() const { return (1 << (55 - bits)) - 1; }
  // The sum of the high parts must stay within 2^(51 + b) of where it began.
  constexpr int MostWeight() const { return (1 << (53 - bits)) - 1; }

  constexpr int ProductLoad(int weight) const { return LoadOf(limbs, weight); }
  constexpr int ReductionLoad() const {
    return 3 * (limbs - (IsSparse() ? zeros : 0));
  }

  // Returns whether a sum of `count` products of this weight can be reduced.
  constexpr bool Holds(int count, int weight) const {
    return WeightOf(limbs, weight) <= MostWeight() && limbs <= MostWeight() &&
           count * ProductLoad(weight) + ReductionLoad() <= MostLoad();
  }
  // In Gauss's arrangement, each part of a product in Fp2 is two products, in
  // each of which one factor is a sum.
  constexpr bool HoldsGauss() const { return Holds(2, 2); }

  int limbs;
  int bits;
  // This many limbs at the bottom of p + 1 are zero.
  int zeros;

 private:
  // Karatsuba's middle product has two sums as its factors, and meets three
  // halves of the other two products in a column.
  static constexpr int LoadOf(int length, int weight) {
    if (length <= kLongestTile) return length * (2 + weight);
    const int half = (length + 1) / 2;
    return 3 * LoadOf(half, weight) + LoadOf(half, 4 * weight);
  }
  static constexpr int WeightOf(int length, int weight) {
    return length <= kLongestTile ? length * weight
                                  : WeightOf((length + 1) / 2, 4 * weight);
  }
};

// Below this, a carry would no longer be small beside a limb.
inline constexpr int kFewestLimbBits = 40;

// Returns the plan with the fewest limbs.
template <class P>
consteval LimbPlan PlanLimbs() {
  for (int limbs = 2;; ++limbs) {
    for (int bits = kFewestLimbBits; bits <= 50; ++bits) {
      if (limbs * bits <= P::kRadixBits) continue;
      const LimbPlan plan = {limbs, bits,
                             TrailingOnesVartime(P::kValue) / bits};
      // Then the largest product adds at most p / 2 to a reduction's result,
      // and the largest element's top limb is no larger than the others.
      const int slack_bits = std::countr_zero<unsigned>(plan.Slack());
      if (limbs * bits <= P::kRadixBits + 2 * slack_bits) continue;
      if (P::kHeadroom < kHeadroomForFp2 ? plan.Holds(1, 1) : plan.HoldsGauss())
        return plan;
    }
  }
}

}  // namespace isokex::fma

#endif  // ISOKEX_CORE_FIELD_FMA_LIMB_PLAN_H_
