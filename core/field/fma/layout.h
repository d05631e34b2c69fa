// This file lays numbers out for FmaBackend, as signed limbs in doubles.
// Its conversions are exact, so they neither depend on the rounding mode nor
// raise a flag. They are compiled for any CPU.

#ifndef ISOKEX_CORE_FIELD_FMA_LAYOUT_H_
#define ISOKEX_CORE_FIELD_FMA_LAYOUT_H_

#include <cstddef>
#include <cstdint>

#include "core/base/words.h"
#include "core/field/fma/limb_plan.h"

namespace isokex::fma {

template <class P, int kWidth>
struct Layout {
  using Prime = P;
  static constexpr int kLanes = kWidth;
  static constexpr LimbPlan kPlan = PlanLimbs<P>();
  static constexpr int kLimbBits = kPlan.bits;
  static constexpr size_t kLimbs = kPlan.limbs;
  static constexpr int kRadixBits = kPlan.bits * kPlan.limbs;

  // Limb i of all the elements fills one vector.
  struct alignas(kLanes * sizeof(double)) Limbs {
#if __has_feature(memory_sanitizer)
    // MSan forgets the marks of a large argument, unless a constructor of its
    // own has it passed by address.
    Limbs() = default;
    Limbs(const Limbs& other) { *this = other; }
    Limbs& operator=(const Limbs&) = default;
#endif
    double limb[kLimbs][kLanes];
  };
  struct Stored {
    double limb[kLimbs];
  };

  template <size_t N>
  static constexpr Stored FromInteger(const Words<N>& n) {
    Stored stored;
    int64_t carry = 0;
    for (size_t i = 0; i < kLimbs; ++i) {
      const int64_t digit =
          static_cast<int64_t>(BitsAt(n, i * kLimbBits, kLimbBits)) + carry;
      carry = i + 1 < kLimbs ? (digit + kUnit / 2) >> kLimbBits : 0;
      stored.limb[i] = static_cast<double>(digit - carry * kUnit);
    }
    return stored;
  }

  // Takes an element of bound 2, which may be negative.
  static typename P::Integer ToInteger(const Stored& stored) {
    static constexpr auto kOffset = P::Multiple(2 * kPlan.Slack());
    Words<P::kWords + 1> n{};
    int64_t carry = 0;
    for (size_t i = 0; i < kLimbs; ++i) {
      const size_t word = i * kLimbBits / 64;
      carry += static_cast<int64_t>(stored.limb[i]) +
               static_cast<int64_t>(BitsAt(kOffset, i * kLimbBits, kLimbBits));
      const DoubleWord bits = static_cast<DoubleWord>(carry & (kUnit - 1))
                              << i * kLimbBits % 64;
      carry >>= kLimbBits;
      if (word < n.size()) n[word] |= static_cast<uint64_t>(bits);
      if (word + 1 < n.size()) n[word + 1] |= static_cast<uint64_t>(bits >> 64);
    }
    auto multiple = kOffset;
    for (int left = kPlan.Slack(); left > 0; left /= 2) {
      n = ReduceOnce(n, multiple);
      multiple = ShiftRight(multiple, 1);
    }
    return Resize<P::kWords>(n);
  }

  static Stored Extract(const Limbs& a, int lane) {
    Stored stored;
    for (size_t i = 0; i < kLimbs; ++i) stored.limb[i] = a.limb[i][lane];
    return stored;
  }
  static void Insert(Limbs& out, int lane, const Stored& a) {
    for (size_t i = 0; i < kLimbs; ++i) out.limb[i][lane] = a.limb[i];
  }

 private:
  static constexpr int64_t kUnit = int64_t{1} << kLimbBits;
};

}  // namespace isokex::fma

#endif  // ISOKEX_CORE_FIELD_FMA_LAYOUT_H_
