// Timings that stand up to a noisy machine, so that their ratios mean
// something.

#ifndef ISOKEX_BENCHMARKS_TIMINGS_H_
#define ISOKEX_BENCHMARKS_TIMINGS_H_

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace isokex {

// CPU time, so that waiting for a core does not count.
double ThreadMicros();

double Median(std::vector<double> values);

// Registers a Google Benchmark. `prepare` runs before its first repetition, and
// returns what to time: `units` pieces of work, which together are `operations`
// operations. The result is the sum of each unit's fastest time, so noise is
// dropped while the differences between keys are kept.
using Work = std::function<void(size_t unit)>;
void AddTiming(const std::string& name, size_t units, size_t operations,
               std::function<Work()> prepare);

// For each operation. Unset if that benchmark did not run.
std::optional<double> Micros(const std::string& name);

// Runs the repetitions of all benchmarks in random order, and prints their
// times. Takes Google Benchmark's flags.
void RunTimings(int argc, char** argv);

}  // namespace isokex

#endif  // ISOKEX_BENCHMARKS_TIMINGS_H_
