// An optimal strategy (De Feo, Jao and Plut, 2014, section 4.2) says how to
// reach every leaf of a triangle when going down and going across have their
// prices. Isogeny walks and Pohlig-Hellman both follow one.

#ifndef ISOKEX_CORE_SIDH_ISOGENY_STRATEGY_H_
#define ISOKEX_CORE_SIDH_ISOGENY_STRATEGY_H_

#include <cstddef>
#include <vector>

namespace isokex::sidh {

// A strategy keeps at most this many values pending.
inline constexpr size_t kMaxPending = 16;

struct StrategyCosts {
  // This is the price of going down one level.
  int descend;
  // across[i] is the price of taking the i-th pending value one step along. No
  // more values are kept than it has entries, at most kMaxPending.
  std::vector<int> across;
  // This is the price of starting down again after a step.
  int restart = 0;
};

// Returns the levels to descend, in the order in which a traversal asks for
// them:
//
//   height = leaves
//   for each leaf:
//     while height > 1: keep (value, height), and go down by the next entry;
//     visit the leaf;
//     take all kept values across, which lowers their heights by one;
//     continue from the value kept last.
std::vector<int> OptimalStrategy(int leaves, const StrategyCosts& costs);

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_ISOGENY_STRATEGY_H_
