// A Schedule knows which steps one action has still to take. The degree, the
// side and whether a step is a dummy are secret. Whether a step failed is
// public, and so is the number of steps that each batch has left.

#ifndef ISOKEX_CORE_CTIDH_SCHEDULE_H_
#define ISOKEX_CORE_CTIDH_SCHEDULE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/ctidh/arithmetic.h"
#include "core/ctidh/plan.h"

namespace isokex::ctidh {

// All three are secret. The last two are 0 or 1.
struct Step {
  uint64_t degree;
  uint64_t on_twist;
  // Its isogeny is computed, and thrown away.
  uint64_t is_dummy;
};

// Returns 1 if a is below b. Both are below 2^63.
constexpr uint64_t IsBelowBit(uint64_t a, uint64_t b) { return (a - b) >> 63; }

class Schedule {
 public:
  Schedule() = default;
  Schedule(std::span<const BatchPlan> batches, const Exponents& key);

  // Returns whether the batch has steps left. None has, once the action is
  // given up.
  bool Needs(const BatchPlan& batch) const;
  // Returns the batch's next step, which is a dummy if the batch is finished.
  Step Next(const BatchPlan& batch) const;

  // Records an attempt at the batch's next step, and returns whether it
  // succeeded. `has_kernel` is a secret bit, and `coin` a secret random word.
  bool Attempt(const BatchPlan& batch, uint64_t has_kernel, uint64_t coin);

  // An action is given up after a run of failures that no supersingular curve
  // would give.
  bool gave_up() const { return bits_of_bad_luck_ >= 128; }

 private:
  Exponents left_{};
  // This is indexed by the place of a batch's first degree.
  std::array<uint8_t, kMaxDegrees> steps_left_{};
  int bits_of_bad_luck_ = 0;
};

}  // namespace isokex::ctidh

#endif  // ISOKEX_CORE_CTIDH_SCHEDULE_H_
