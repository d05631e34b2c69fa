// Runs each function of the assembly on different operands, and compares where
// the code went and what memory it touched.

#include <array>
#include <cstdint>
#include <random>
#include <vector>

#include "gtest/gtest.h"
#include "tests/aarch64/kernels.h"
#include "tests/aarch64/tracing.h"

extern "C" {
isokex::KernelFunction BranchesOnItsOperand, IndexesByItsOperand;
}

namespace isokex {
namespace {

// Returns the traces for zeros, for ones, and for random mixtures of words.
std::vector<Trace> TracesOf(KernelFunction* function) {
  std::array<std::array<uint64_t, kMaxKernelWords>, 3> arguments;
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed)
  std::vector<Trace> traces(6);
  for (size_t i = 0; i < traces.size(); ++i) {
    for (auto& argument : arguments) {
      for (uint64_t& word : argument) {
        const uint64_t kinds[] = {0, ~uint64_t{0}, random()};
        word = kinds[i < 3 ? i : random() % 3];
      }
    }
    traces[i] = TraceOf([&] {
      function(arguments[0].data(), arguments[1].data(), arguments[2].data());
    });
  }
  return traces;
}

TEST(KernelTraceTest, NoBranchOrAddressDependsOnAnOperand) {
  for (const Kernel& kernel : AllKernels()) {
    const std::vector<Trace> traces = TracesOf(kernel.function);
    EXPECT_EQ(traces, std::vector(traces.size(), traces[0])) << kernel.name;
  }
}

TEST(KernelTraceTest, PlantedLeaksAreCaught) {
  const std::vector<Trace> branching = TracesOf(BranchesOnItsOperand);
  EXPECT_EQ(branching[0].instructions, branching[1].instructions);
  EXPECT_NE(branching[0].path, branching[1].path);
  const std::vector<Trace> indexing = TracesOf(IndexesByItsOperand);
  EXPECT_EQ(indexing[0].path, indexing[1].path);
  EXPECT_NE(indexing[0].addresses, indexing[1].addresses);
}

}  // namespace
}  // namespace isokex
