#include "benchmarks/timings.h"

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <ctime>
#include <functional>
#include <limits>
#include <map>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "benchmark/benchmark.h"

namespace isokex {
namespace {

struct Timing {
  size_t operations;
  std::vector<double> fastest;
  Work work;
};

std::map<std::string, Timing>& Timings() {
  static auto* const timings = new std::map<std::string, Timing>;
  return *timings;
}

// Single repetitions say little. --benchmark_out still has them.
class QuietReporter : public benchmark::ConsoleReporter {
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

}  // namespace

double ThreadMicros() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return 1e6 * static_cast<double>(now.tv_sec) +
         1e-3 * static_cast<double>(now.tv_nsec);
}

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

void AddTiming(const std::string& name, size_t units, size_t operations,
               std::function<Work()> prepare) {
  Timing& timing = Timings()[name] = {
      operations, std::vector(units, std::numeric_limits<double>::infinity())};
  const auto run = [&timing,
                    prepare = std::move(prepare)](benchmark::State& state) {
    if (!timing.work) timing.work = prepare();
    for (auto iteration : state) {
      for (size_t unit = 0; unit < timing.fastest.size(); ++unit) {
        const double start = ThreadMicros();
        timing.work(unit);
        timing.fastest[unit] =
            std::min(timing.fastest[unit], ThreadMicros() - start);
      }
    }
    state.SetItemsProcessed(state.iterations() *
                            static_cast<int64_t>(timing.operations));
  };
  benchmark::RegisterBenchmark(name, run)->Iterations(1);
}

std::optional<double> Micros(const std::string& name) {
  const auto found = Timings().find(name);
  if (found == Timings().end() || !found->second.work) return std::nullopt;
  const Timing& timing = found->second;
  return std::reduce(timing.fastest.begin(), timing.fastest.end()) /
         static_cast<double>(timing.operations);
}

void RunTimings(int argc, char** argv) {
  std::string repetitions = "--benchmark_repetitions=7";
  std::string interleaving = "--benchmark_enable_random_interleaving=true";
  std::vector<char*> arguments = {argv[0], repetitions.data(),
                                  interleaving.data()};
  arguments.insert(arguments.end(), argv + 1, argv + argc);
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  QuietReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  for (const auto& [name, timing] : Timings()) {
    if (const std::optional<double> micros = Micros(name))
      std::printf("%-64s %10.1f us\n", name.c_str(), *micros);
  }
}

}  // namespace isokex
