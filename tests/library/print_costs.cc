// Prints each suite's name, and the core's estimate for its costliest
// operation. connect() has its own bounds on these, since it has no core.

#include <algorithm>
#include <cstdint>
#include <iostream>

#include "core/engine/catalog.h"
#include "core/engine/operations.h"
#include "core/suite.h"

namespace isokex {
namespace {

uint32_t MostMicros(const SuiteInfo& suite) {
  uint32_t most = 0;
  for (const Operation operation : suite.operations) {
    for (const KeySizes& sizes : suite.key_sizes) {
      const Bytes key(sizes.compressed_public_key);
      const Steps micros = FindScheme(suite.suite)
                               ->MicrosOfSteps({.operation = operation,
                                                .suite = suite.suite,
                                                .role = sizes.role,
                                                .public_key = key});
      const Steps& count = FindOperation(operation)->steps;
      most = std::max(most, count.generate * micros.generate +
                                count.validate * micros.validate +
                                count.agree * micros.agree +
                                count.compress * micros.compress +
                                count.decompress * micros.decompress);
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
