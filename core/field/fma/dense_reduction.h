// This is Montgomery's reduction for a prime of no special shape, as CSIDH's.
//
// Finding one quotient after another would leave the multipliers waiting. So
// all low limbs but the last are multiplied by their own worth modulo p, from a
// table, and those products are independent. One ordinary step then divides by
// the last 2^b. That takes as many products as the ordinary way.
//
// With n limbs, each of the n - 1 entries adds at most p / 4 to the result, and
// the last step p / 2.

#ifndef ISOKEX_CORE_FIELD_FMA_DENSE_REDUCTION_H_
#define ISOKEX_CORE_FIELD_FMA_DENSE_REDUCTION_H_

#include <cstdint>

#include "core/base/words.h"
#include "core/field/fma/columns.h"
#include "core/field/fma/limb_plan.h"
#include "core/field/modular.h"

namespace isokex::fma {

template <class Layout>
class DenseReduction {
 public:
  using C = Columns<Layout::kLanes, Layout::kLimbBits>;
  using Vector = typename C::Vector;
  static constexpr int kN = Layout::kLimbs;

  // Computes out[i] = wide[i] / R for `count` numbers, and spoils them.
  static void Reduce(Vector* const* out, Vector (*wide)[2 * kN], int count) {
    for (int i = 0; i < count; ++i) ReduceOne(out[i], wide[i]);
  }

 private:
  using P = typename Layout::Prime;
  using Stored = typename Layout::Stored;
  static constexpr int kBits = Layout::kLimbBits;
  static constexpr uint64_t kLowBits = (uint64_t{1} << kBits) - 1;
  // This is -1 / p mod 2^b.
  static constexpr uint64_t kFactor =
      (0 - InverseModWord(P::kValue[0])) & kLowBits;
  static constexpr Stored kP = Layout::FromInteger(P::kValue);

  // Entry i is 2^(b (i + 1 - n)) mod p, between -p / 2 and p / 2.
  struct Table {
    Stored entries[kN - 1];
  };
  static constexpr Table kTable = [] {
    Table table;
    Words<P::kWords + 1> power = {1};
    for (int i = kN - 1; i-- > 0;) {
      AddWords(power, power, P::Multiple(power[0] * kFactor & kLowBits));
      power = ShiftRight(power, kBits);
      auto negative = P::Multiple(1);
      SubWords(negative, negative, power);
      const bool negate = LessBit(negative, power) == 1;
      table.entries[i] = Layout::FromInteger(negate ? negative : power);
      for (double& limb : table.entries[i].limb) limb = negate ? -limb : limb;
    }
    return table;
  }();

  [[gnu::noinline]] static void ReduceOne(Vector* out, Vector* wide) {
    C::template Carry<kN>(wide, [&](int i) { return wide[i]; });
    Vector* const upper = wide + kN - 1;
    typename C::Joiner join;
    Vector quotient;
    C::template InGroups<0, kN>(
        [&]<int kFirst, int kCount>() __attribute__((always_inline)) {
          typename C::Sum sums[kCount];
#pragma unroll
          for (int k = 0; k < kCount; ++k) sums[k].low = upper[kFirst + k];
          const Stored* entry = C::Fresh(kTable.entries);
      // Unrolled further, long numbers outgrow the cache of instructions.
#pragma unroll kN <= kLongestTile ? kN - 1 : 3
          for (int i = 0; i + 1 < kN; ++i) {
            const Vector x = wide[i];
#pragma unroll
            for (int k = 0; k < kCount; ++k)
              sums[k].Add(x, C::Splat(entry[i].limb[kFirst + k]));
          }
#pragma unroll
          for (int k = 0; k < kCount; ++k) upper[kFirst + k] = join(sums[k]);
          if (kFirst == 0) quotient = QuotientOf(upper[0]);
        });
    upper[kN] = join.Last(upper[kN]);

    join = {};
    typename C::Carrier carry;
#pragma unroll
    for (int k = 0; k < kN; ++k) {
      typename C::Sum sum = {.low = upper[k]};
      sum.Add(quotient, C::Splat(kP.limb[k]));
      // The lowest limb is now zero.
      const Vector limb = carry(join(sum));
      if (k > 0) out[k - 1] = limb;
    }
    out[kN - 1] = carry.Last(join.Last(upper[kN]));
  }

  // Returns -column / p mod 2^b, as a limb. The product is below 2^(51 + b)
  // only once the column has lost its top.
  [[gnu::always_inline]] static Vector QuotientOf(Vector column) {
    typename C::Sum product;
    product.Add(typename C::Carrier()(column),
                C::Splat(static_cast<double>(kFactor)));
    return product.low;
  }
};

}  // namespace isokex::fma

#endif  // ISOKEX_CORE_FIELD_FMA_DENSE_REDUCTION_H_
