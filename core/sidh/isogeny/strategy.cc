#include "core/sidh/isogeny/strategy.h"

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace isokex::sidh {
namespace {

struct Choice {
  int64_t cost = 0;
  int levels = 0;
};

// Indexed by the number of values already pending, then by height.
using Choices = std::vector<std::vector<Choice>>;

void Flatten(const Choices& best, size_t pending, int height,
             std::vector<int>& out) {
  for (; height > 1; height = best[pending][height].levels) {
    out.push_back(best[pending][height].levels);
    Flatten(best, pending + 1, height - out.back(), out);
  }
}

}  // namespace

std::vector<int> OptimalStrategy(int leaves, const StrategyCosts& costs) {
  constexpr int64_t kImpossible = std::numeric_limits<int64_t>::max() / 1024;
  const size_t room = costs.across.size();
  Choices best(room + 1, std::vector<Choice>(leaves + 1));
  for (int height = 2; height <= leaves; ++height) {
    for (size_t pending = 0; pending <= room; ++pending) {
      Choice& choice = best[pending][height];
      choice.cost = kImpossible;
      for (int levels = 1; pending < room && levels < height; ++levels) {
        const int64_t cost = int64_t{levels} * costs.descend +
                             best[pending + 1][height - levels].cost +
                             int64_t{height - levels} * costs.across[pending] +
                             (levels > 1 ? costs.restart : 0) +
                             best[pending][levels].cost;
        if (cost < choice.cost) choice = {cost, levels};
      }
    }
  }
  std::vector<int> strategy;
  Flatten(best, 0, leaves, strategy);
  return strategy;
}

}  // namespace isokex::sidh
