// Prints a line of the server's limits, and then each suite's name with the
// core's estimate for its costliest operation. connect() has its own copies of
// these, since it has no core.

#include <algorithm>
#include <cstdint>
#include <iostream>

#include "core/engine/checked_request.h"
#include "core/engine/length_checks.h"
#include "core/suite.h"
#include "proto/mapping/wire.h"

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
  std::cout << isokex::kMaxBatchOperations << ' ' << isokex::kMaxMessageBytes
            << ' ' << isokex::kMaxLanes << ' '
            << isokex::kMaxMessageContextBytes << '\n';
  for (const isokex::SuiteInfo& suite : isokex::AllSuites())
    std::cout << suite.name << ' ' << isokex::MostMicros(suite) << '\n';
}
