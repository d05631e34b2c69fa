// Costs are integers, since floating point would raise flags in the thread of
// the library's caller, or trap if that has unmasked them.

#include "core/ctidh/plan.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>

namespace isokex::ctidh {
namespace {

// Counts the products of Monomials in polynomials.h.
int MonomialsCost(int degree) {
  if (degree <= 1) return 0;
  return degree + 1 + MonomialsCost(degree % 2 == 1 ? degree - 1 : degree / 2);
}

// Counts the half products of multiplying `count` polynomials of one degree.
int ProductCost(int count, int degree) {
  if (count <= 1) return 0;
  const int left = count / 2 * degree + 1;
  const int right = (count - count / 2) * degree + 1;
  return ProductCost(count / 2, degree) +
         ProductCost(count - count / 2, degree) + left * right + left + right -
         1;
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
  shape.point_cost = 7 + 4 * babies + 4 * shape.singles +
                     (ProductCost(babies, 2) + giants * (2 * babies + 7)) / 2;
  return shape;
}

int CostOf(const IsogenyShape& shape) {
  // About the mean over a round.
  constexpr int kPoints = 3;
  const int babies = shape.babies;
  return 13 * babies + ProductCost(babies, 1) +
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

// A round's costs are in this fraction of a product.
constexpr int kCostOfProduct = 256;

// Returns kCostOfProduct times the binary logarithm, to the nearest integer.
int ScaledLog2(uint16_t n) {
  int twice = 0;
  uint64_t power = n;
  for (int exponent = 1; exponent < 2 * kCostOfProduct; exponent *= 2) {
    const int dropped = std::max<int>(0, std::bit_width(power) - 32);
    power = (power >> dropped) * (power >> dropped);
    twice = 2 * (twice + dropped);
  }
  return (twice + std::bit_width(power)) / 2;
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
  constexpr int kLadderCostOfBit = 12;
  // Running totals, for one point: to clear the batches' degrees from its
  // order, and to take it through their isogenies.
  std::array<int, kMaxBatches + 1> clear{}, push{};
  for (size_t i = 0; i < batches.size(); ++i) {
    clear[i + 1] =
        clear[i] + kLadderCostOfBit * ScaledLog2(batches[i]->degrees.back());
    push[i + 1] = push[i] + kCostOfProduct * batches[i]->shape.point_cost;
  }
  // A single batch needs only the point on its own side of the twist.
  const auto points = [](size_t count) { return count == 1 ? 1 : 2; };

  RoundStrategy strategy{};
  std::array<std::array<int, kMaxBatches + 1>, kMaxBatches> cost{};
  for (size_t count = 2; count <= batches.size(); ++count) {
    for (size_t begin = 0, end = count; end <= batches.size(); ++begin, ++end) {
      cost[begin][end] = std::numeric_limits<int>::max();
      for (size_t cut = begin + 1; cut < end; ++cut) {
        const int total = cost[begin][cut] + cost[cut][end] +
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
