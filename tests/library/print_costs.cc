// Prints each suite's name, and the core's estimate for its costliest
// operation. connect() has its own bounds on these, since it has no core.

#include <algorithm>
#include <cstdint>
#include <iostream>

#include "core/engine/checked_request.h"
#include "core/suite.h"

namespace isokex {
namespace {

uint32_t MostMicros(const SuiteInfo& suite) {
  uint32_t most = 0;
  for (const Operation operation : suite.operations) {
    for (const KeySizes& sizes : suite.key_sizes) {
      const Bytes key(sizes.compressed_public_key);
      most = std::max(most, EstimatedMicros({.operation = operation,
                                             .suite = suite.suite,
                                             .role = sizes.role,
                                             .public_key = key,
                                             .new_suite = Suite::kXWing}));
    }
  }
  return most;
}

}  // namespace
}  // namespace isokex

int main() {
  for (const isokex::SuiteInfo& suite : isokex::AllSuites())
    std::cout << suite.name << ' ' << isokex::MostMicros(suite) << '\n';
}
