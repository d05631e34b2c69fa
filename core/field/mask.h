// A mask holds one truth value for each lane.

#ifndef ISOKEX_CORE_FIELD_MASK_H_
#define ISOKEX_CORE_FIELD_MASK_H_

#include <array>
#include <cstdint>

#include "core/base/secret.h"

namespace isokex {

template <int kLanes>
class LaneMask {
 public:
  constexpr LaneMask() = default;
  static constexpr LaneMask Full() { return LaneMask(kAllBits); }

  // Makes a mask from a function of the lane that returns 0 or 1.
  template <class BitOfLane>
  static LaneMask From(BitOfLane bit) {
    uint64_t bits = 0;
    for (int lane = 0; lane < kLanes; ++lane) {
      bits |= static_cast<uint64_t>(bit(lane)) << lane;
    }
    return LaneMask(bits);
  }

  // Returns the lanes whose number is `value`. All numbers must be below 64.
  // MemorySanitizer follows a secret through a shift, but not through a
  // comparison's borrow.
  static LaneMask Where(const std::array<uint64_t, kLanes>& numbers,
                        uint64_t value) {
    return From(
        [&](int lane) { return uint64_t{1} << numbers[lane] >> value & 1; });
  }

  // Returns 0 or 1.
  uint64_t operator[](int lane) const { return bits_ >> lane & 1; }
  uint64_t bits() const { return bits_; }

  // These two are for branching, so the mask must be public.
  bool Any() const { return bits_ != 0; }
  bool All() const { return bits_ == kAllBits; }

  LaneMask operator~() const { return LaneMask(bits_ ^ kAllBits); }
  LaneMask operator&(LaneMask other) const {
    return LaneMask(bits_ & other.bits_);
  }
  LaneMask operator|(LaneMask other) const {
    return LaneMask(bits_ | other.bits_);
  }
  LaneMask operator^(LaneMask other) const {
    return LaneMask(bits_ ^ other.bits_);
  }

 private:
  static constexpr uint64_t kAllBits = (uint64_t{1} << kLanes) - 1;

  explicit constexpr LaneMask(uint64_t bits) : bits_(bits) {}

  uint64_t bits_ = 0;
};

// B is a back end, as backend.h describes it.
template <class B>
using Mask = LaneMask<B::kLanes>;

template <class B, class T>
using PerLane = std::array<T, B::kLanes>;

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_MASK_H_
