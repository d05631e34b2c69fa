#include "core/sidh/isogeny/strategy.h"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "gtest/gtest.h"

namespace isokex::sidh {
namespace {

// Follows a strategy as strategy.h describes, and returns its price.
int Follow(int leaves, const StrategyCosts& costs) {
  const std::vector<int> strategy = OptimalStrategy(leaves, costs);
  std::vector<int> kept;
  size_t next = 0;
  int price = 0;
  for (int leaf = 0, height = leaves; leaf < leaves; ++leaf) {
    if (leaf > 0 && height > 1) price += costs.restart;
    for (; height > 1; height -= strategy.at(next++)) {
      kept.push_back(height);
      price += costs.descend * strategy.at(next);
    }
    EXPECT_EQ(height, 1);
    for (size_t i = 0; i < kept.size(); ++i) {
      --kept[i];
      price += costs.across.at(i);
    }
    EXPECT_EQ(kept.empty(), leaf == leaves - 1);
    if (kept.empty()) break;
    height = kept.back();
    kept.pop_back();
  }
  EXPECT_EQ(next, strategy.size());
  return price;
}

TEST(StrategyTest, EqualPricesGiveTheBalancedTree) {
  // n log2(n) edges.
  EXPECT_EQ(Follow(128, {.descend = 1, .across = std::vector(kMaxPending, 1)}),
            128 * 7);
}

TEST(StrategyTest, OnePendingValueMeansStartingOverEachTime) {
  EXPECT_EQ(Follow(10, {.descend = 1, .across = {0}}), 9 * 10 / 2);
}

TEST(StrategyTest, FreeStepsGiveTheBinomialSchedule) {
  // Griewank (1992): with s checkpoints, t n - C(s + t, t - 1), here for t = 3.
  EXPECT_EQ(Follow(108, {.descend = 1, .across = std::vector(8, 0)}),
            3 * 108 - 55);
}

TEST(StrategyTest, DearRestartsAreAvoided) {
  EXPECT_EQ(
      Follow(9, {.descend = 1, .across = std::vector(8, 1), .restart = 1000}),
      8 + 8 * 9 / 2);
}

}  // namespace
}  // namespace isokex::sidh
