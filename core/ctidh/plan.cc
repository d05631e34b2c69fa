#include "core/ctidh/plan.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace isokex::ctidh {
namespace {

// Of Monomials in velu.h.
double MonomialsCost(int degree) {
  if (degree <= 1) return 0;
  return degree + 1 + MonomialsCost(degree % 2 == 1 ? degree - 1 : degree / 2);
}

// Of multiplying `count` polynomials of one degree, by halves.
double ProductCost(int count, int degree) {
  if (count <= 1) return 0;
  const int left = count / 2 * degree + 1;
  const int right = (count - count / 2) * degree + 1;
  return ProductCost(count / 2, degree) +
         ProductCost(count - count / 2, degree) +
         (left * right + left + right - 1) / 2.0;
}

IsogenyShape ShapeWith(std::span<const uint16_t> degrees, int babies,
                       int giants) {
  IsogenyShape shape = {.babies = babies,
                        .giants = giants,
                        .sure_giants = giants,
                        .sure_singles = degrees.back()};
  for (const int degree : degrees) {
    const int own_giants =
        babies == 0 ? 0 : std::min(giants, (degree - 1) / (4 * babies));
    const int singles = (degree - 1) / 2 - 2 * babies * own_giants;
    shape.sure_giants = std::min(shape.sure_giants, own_giants);
    shape.singles = std::max(shape.singles, singles);
    shape.sure_singles = std::min(shape.sure_singles, singles);
  }
  shape.point_cost =
      static_cast<int>(7 + 4 * babies + ProductCost(babies, 2) +
                       giants * (babies + 3.5) + 4 * shape.singles);
  return shape;
}

double CostOf(const IsogenyShape& shape) {
  // About the mean over a round.
  constexpr double kPoints = 3;
  const int babies = shape.babies;
  return 13 * babies + 2 * ProductCost(babies, 1) +
         shape.giants * (6 + MonomialsCost(2 * babies) + babies + 4) +
         6 * std::max(babies, shape.singles) + 2 * shape.singles +
         kPoints * shape.point_cost;
}

IsogenyShape BestShape(std::span<const uint16_t> degrees) {
  IsogenyShape best = ShapeWith(degrees, 0, 0);
  for (int babies = 1; babies <= kMaxBabySteps; ++babies) {
    for (int giants = std::max(1, (degrees.front() - 1) / (4 * babies));
         4 * babies * giants < degrees.back(); ++giants) {
      const IsogenyShape shape = ShapeWith(degrees, babies, giants);
      if (CostOf(shape) < CostOf(best)) best = shape;
    }
  }
  return best;
}

}  // namespace

std::vector<BatchPlan> PlanBatches(std::span<const uint16_t> degrees,
                                   std::span<const Batch> batches) {
  std::vector<BatchPlan> plans;
  size_t first = 0;
  for (const Batch& batch : batches) {
    const auto own = degrees.subspan(first, batch.size);
    if (batch.bound > 0)
      plans.push_back({first, own, batch.bound, BestShape(own)});
    first += batch.size;
  }
  return plans;
}

RoundStrategy PlanRound(std::span<const BatchPlan* const> batches) {
  constexpr double kLadderCostOfBit = 12;
  // Running totals, for one point: to clear the batches' degrees from its
  // order, and to take it through their isogenies.
  std::array<double, kMaxBatches + 1> clear{}, push{};
  for (size_t i = 0; i < batches.size(); ++i) {
    clear[i + 1] =
        clear[i] + kLadderCostOfBit * std::log2(batches[i]->degrees.back());
    push[i + 1] = push[i] + batches[i]->shape.point_cost;
  }
  // A single batch needs only the point on its own side of the twist.
  const auto points = [](size_t count) { return count == 1 ? 1 : 2; };

  RoundStrategy strategy{};
  std::array<std::array<double, kMaxBatches + 1>, kMaxBatches> cost{};
  for (size_t count = 2; count <= batches.size(); ++count) {
    for (size_t begin = 0, end = count; end <= batches.size(); ++begin, ++end) {
      cost[begin][end] = std::numeric_limits<double>::infinity();
      for (size_t cut = begin + 1; cut < end; ++cut) {
        const double total = cost[begin][cut] + cost[cut][end] +
                             points(cut - begin) * (clear[end] - clear[cut]) +
                             points(end - cut) * (clear[cut] - clear[begin] +
                                                  push[cut] - push[begin]);
        if (total >= cost[begin][end]) continue;
        cost[begin][end] = total;
        strategy[begin][end] = cut;
      }
    }
  }
  return strategy;
}

}  // namespace isokex::ctidh
