#include "core/ctidh/schedule.h"

#include <bit>

#include "core/base/secret.h"
#include "core/base/words.h"

namespace isokex::ctidh {
namespace {

uint64_t IsNonZeroBit(int8_t exponent) {
  return 1 ^ IsZeroBit(static_cast<uint8_t>(exponent));
}

uint64_t IsNegativeBit(int8_t exponent) {
  return static_cast<uint8_t>(exponent) >> 7;
}

}  // namespace

Schedule::Schedule(std::span<const BatchPlan> batches, const Exponents& key)
    : left_(key) {
  for (const BatchPlan& batch : batches) steps_left_[batch.first] = batch.bound;
}

bool Schedule::Needs(const BatchPlan& batch) const {
  return steps_left_[batch.first] > 0 && !gave_up();
}

// That of the first exponent which is not yet zero.
Step Schedule::Next(const BatchPlan& batch) const {
  Step step = {.degree = batch.degrees.front(), .on_twist = 0, .is_dummy = 1};
  for (size_t i = 0; i < batch.degrees.size(); ++i) {
    const int8_t exponent = left_[batch.first + i];
    const uint64_t chosen = WordMask(step.is_dummy & IsNonZeroBit(exponent));
    step.degree ^= (step.degree ^ batch.degrees[i]) & chosen;
    step.on_twist |= IsNegativeBit(exponent) & chosen;
    step.is_dummy &= ~chosen;
  }
  return step;
}

bool Schedule::Attempt(const BatchPlan& batch, uint64_t has_kernel,
                       uint64_t coin) {
  // A point has a kernel with chance 1 - 1 / degree, which would tell the
  // degree. The coin lowers that to 1 - 1 / least, for every degree.
  const uint64_t degree = Next(batch).degree, least = batch.degrees.front();
  const auto drawn =
      static_cast<uint64_t>(DoubleWord{coin} * (least * (degree - 1)) >> 64);
  // So the two together are independent of the key.
  if (Declassify(has_kernel & IsBelowBit(drawn, degree * (least - 1))) == 0) {
    bits_of_bad_luck_ += std::bit_width(least) - 1;
    return false;
  }
  bits_of_bad_luck_ = 0;
  --steps_left_[batch.first];
  uint64_t pending = 1;
  for (size_t i = 0; i < batch.degrees.size(); ++i) {
    int8_t& exponent = left_[batch.first + i];
    const uint64_t chosen = WordMask(pending & IsNonZeroBit(exponent));
    exponent = static_cast<int8_t>(
        exponent + ((2 * IsNegativeBit(exponent) - 1) & chosen));
    pending &= ~chosen;
  }
  return true;
}

}  // namespace isokex::ctidh
