// This file has the public choices that make an action fast: the shape of each
// batch's isogeny, and the order in which a round reaches its kernels.

#ifndef ISOKEX_CORE_CTIDH_PLAN_H_
#define ISOKEX_CORE_CTIDH_PLAN_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/ctidh/parameter_set.h"

namespace isokex::ctidh {

inline constexpr int kMaxBabySteps = 11;

// This says how velu.h covers half of a kernel, alike for every degree of a
// batch. Each giant step covers twice `babies` points, and the rest are taken
// singly.
struct IsogenyShape {
  int babies = 0;
  // These are the most that a degree of the batch needs, and the fewest.
  int giants = 0, sure_giants = 0;
  int singles = 0, sure_singles = 0;
  // This counts products, with a term of a sum as half of one.
  int point_cost = 0;
};

struct BatchPlan {
  // The batch's degrees begin at this place among all of the prime's.
  size_t first;
  std::span<const uint16_t> degrees;
  int bound;
  IsogenyShape shape;
};

// Returns the batches that have any steps to take.
std::vector<BatchPlan> PlanBatches(std::span<const uint16_t> degrees,
                                   std::span<const Batch> batches);

// A round holds points whose order has a degree from each of its batches. To
// reach the kernels of the batches from `begin` up to `end`, it cuts that range
// at strategy[begin][end], and sets points for the upper part aside while it
// does the lower part. This is the cheapest way to cut.
using RoundStrategy =
    std::array<std::array<uint8_t, kMaxBatches + 1>, kMaxBatches>;
RoundStrategy PlanRound(std::span<const BatchPlan* const> batches);

}  // namespace isokex::ctidh

#endif  // ISOKEX_CORE_CTIDH_PLAN_H_
