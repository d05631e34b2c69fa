// This is Montgomery's reduction for a prime like SIDH's, where p + 1 ends in
// several zero limbs. Each low column is then its own quotient, and its
// multiple of p + 1 reaches only columns that are that many places higher.

#ifndef ISOKEX_CORE_FIELD_FMA_SPARSE_REDUCTION_H_
#define ISOKEX_CORE_FIELD_FMA_SPARSE_REDUCTION_H_

#include <algorithm>

#include "core/base/words.h"
#include "core/field/fma/columns.h"

namespace isokex::fma {

template <class Layout>
class SparseReduction {
 public:
  using C = Columns<Layout::kLanes, Layout::kLimbBits>;
  using Vector = typename C::Vector;
  static constexpr int kN = Layout::kLimbs;

  // Computes out[i] = wide[i] / R for one or two numbers, and spoils them. They
  // take turns, so that one computes while the other waits for its quotients.
  [[gnu::noinline]] static void Reduce(Vector* const* out,
                                       Vector (*wide)[2 * kN], int count) {
    Progress progress[2];
    const auto group =
        [&]<int kFirst, int kCount>() __attribute__((always_inline)) {
#pragma nounroll
          for (int i = 0; i < count; ++i)
            Finish<kFirst, kCount>(out[i], wide[i], progress[i]);
        };
    group.template operator()<0, kZeros>();
    C::template InGroups<kZeros, 2 * kN - 1, std::min(kZeros, C::kGroup)>(
        group);
  }

 private:
  static constexpr int kZeros = Layout::kPlan.zeros;
  static constexpr typename Layout::Stored kPPlusOne = [] {
    auto n = Layout::Prime::Multiple(1);
    AddWords(n, n, {1});
    return Layout::FromInteger(n);
  }();

  struct Progress {
    typename C::Joiner join;
    typename C::Carrier carry;
  };

  // Adds what the quotients owe these columns, and makes limbs of them. The
  // low ones are the next quotients, and stay in `wide`.
  template <int kFirst, int kCount>
  [[gnu::always_inline]] static void Finish(Vector* out, Vector* wide,
                                            Progress& saved) {
    static_assert(kCount <= kZeros, "a quotient is not ready");
    typename C::Sum sums[kCount];
#pragma unroll
    for (int k = 0; k < kCount; ++k) sums[k].low = wide[kFirst + k];
    const double* factor = kPPlusOne.limb;
    C::template Sweep<std::max(0, kFirst - kN + 1),
                      std::min(kN, kFirst + kCount - kZeros), kFirst, kCount>(
        factor, [&](int i) { return wide[i]; },
        [&](int j) { return C::Splat(factor[std::clamp(j, 0, kN - 1)]); },
        [&](int i, int k, Vector x, Vector y) __attribute__((always_inline)) {
          if (k - i >= kZeros && k - i < kN) sums[k - kFirst].Add(x, y);
        });
    // What is known to be nothing costs no instruction.
    Progress now = kFirst == 0 ? Progress() : saved;
    if (kFirst <= kZeros) now.join = {};
#pragma unroll
    for (int k = kFirst; k < kFirst + kCount; ++k) {
      const Vector column = k < kZeros ? wide[k] : now.join(sums[k - kFirst]);
      (k < kN ? wide[k] : out[k - kN]) = now.carry(column);
    }
    if (kFirst + kCount == 2 * kN - 1) {
      out[kN - 1] = now.carry.Last(now.join.Last(wide[2 * kN - 1]));
    } else {
      saved = now;
    }
  }
};

}  // namespace isokex::fma

#endif  // ISOKEX_CORE_FIELD_FMA_SPARSE_REDUCTION_H_
