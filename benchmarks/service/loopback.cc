// Measures the server over loopback; docs/performance.md has the results.
//
// Usage: loopback [SCENARIO]... [--SERVER_FLAG]...
// Ratios compare rounds that alternate, since a machine's speed drifts.

#include <algorithm>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "benchmarks/service/bench.h"
#include "benchmarks/service/neighbours.h"
#include "tests/service/support/operations.h"

namespace isokex::test {
namespace {

using Flags = std::vector<std::string>;

std::string NameOf(v1::Suite suite) {
  return std::string(FindSuite(static_cast<Suite>(suite))->name);
}

double Rate(const Load& load, const Tally& tally) {
  return load.operations * tally.Count("OK") / tally.seconds;
}

// Unlike Rate, it stays the same when the machine's speed drifts.
double WorkerShare(const Tally& tally) {
  return tally.worker_cpu_seconds / tally.seconds;
}

void MeasureFootprint(const Flags& flags) {
  std::vector<double> starts(9);
  for (double& seconds : starts) {
    std::unique_ptr<ServerProcess> server;
    seconds =
        SecondsOf([&] { server = std::make_unique<ServerProcess>(flags); });
  }
  Bench bench(flags);
  absl::PrintF("%s: ready in %.0f ms; idle %.1f MB, %.0f threads\n",
               bench.server().Setting("backend"), Median(starts) * 1e3,
               bench.Megabytes(), bench.server().Status("Threads"));

  for (const SuiteInfo& info : AllSuites()) {
    const auto suite = static_cast<v1::Suite>(info.suite);
    v1::BatchRequest batch = Repeat(bench.SecretOperation(suite), 8);
    for (const KeySizes& sizes : info.key_sizes) {
      const auto role = static_cast<v1::Role>(sizes.role);
      v1::Operation generate = Generate(suite, role);
      batch.MergeFrom(Repeat(generate, 8));
      if (info.kind != Kind::kKeyExchange) continue;
      batch.MergeFrom(Repeat(
          Compress(
              suite, role,
              bench.client().Run(generate).generate_key_pair().public_key()),
          8));
      generate.mutable_generate_key_pair()->set_encoding(
          v1::ENCODING_COMPRESSED);
      batch.MergeFrom(Repeat(generate, 8));
    }
    bench.client().Run(batch).value();
  }
  absl::PrintF("with every suite used: %.1f MB\n", bench.Megabytes());
}

void Latency(const Flags& flags, bool share_cpu) {
  Bench bench(flags, share_cpu);
  absl::PrintF("client and server on %s\n", share_cpu ? "one CPU" : "two CPUs");
  for (const v1::Suite suite :
       {v1::SUITE_X_WING, v1::SUITE_SIDH_P434, v1::SUITE_SIDH_P751}) {
    const v1::Operation operation = bench.SecretOperation(suite);
    // The server's own clock gives the core's time for these very calls, which
    // a run in this process would not: the machine's speed drifts by more than
    // a call adds.
    const auto totals = [&] {
      const auto metrics = bench.server().Metrics();
      return std::pair(metrics.Sum("isokex_compute_duration_seconds_sum"),
                       metrics.Sum("isokex_operation_duration_seconds_sum"));
    };
    constexpr int kCalls = 20;
    std::vector<double> core, added, handling;
    for (int round = 0; round < 31; ++round) {
      const auto before = totals();
      const double seconds =
          SecondsOf([&] { bench.Latency(operation, kCalls); });
      const auto after = totals();
      core.push_back((after.first - before.first) / kCalls);
      added.push_back((seconds / kCalls) - core.back());
      handling.push_back(((after.second - before.second) / kCalls) -
                         core.back());
    }
    absl::PrintF(
        "%s: the core takes %.3f ms, and a call adds %.3f ms, of which %.3f "
        "from receipt to result\n",
        NameOf(suite), Median(core) * 1e3, Median(added) * 1e3,
        Median(handling) * 1e3);
  }
}

// On two CPUs, each call also wakes both from idle, which in a virtual machine
// can take longer than all the rest.
void MeasureLatency(const Flags& flags) {
  Latency(flags, /*share_cpu=*/true);
  Latency(flags, /*share_cpu=*/false);
}

void MeasureLanes(const Flags& flags) {
  constexpr int kCount = 512;
  Bench bench(flags);
  for (const v1::Suite suite : {v1::SUITE_SIDH_P434, v1::SUITE_SIDH_P751}) {
    const v1::Operation operation = bench.SecretOperation(suite);
    const Load single(operation);
    const Load batch(Repeat(operation, kCount));
    std::vector<double> core_rates;
    std::vector<double> batch_shares;
    std::vector<double> single_shares;
    for (int round = 0; round < 7; ++round) {
      core_rates.push_back(kCount / bench.CoreSeconds(operation, kCount));
      const double batch_rate = Rate(batch, bench.ClosedLoop(batch, 1, 1));
      batch_shares.push_back(batch_rate / core_rates.back());
      single_shares.push_back(
          Rate(single, bench.ClosedLoop(single, 64, kCount)) / batch_rate);
    }
    absl::PrintF(
        "%s: the core does %.0f/s; Batch %.1f%% of that; 64 concurrent "
        "single calls %.1f%% of Batch\n",
        NameOf(suite), Median(core_rates), 100 * Median(batch_shares),
        100 * Median(single_shares));
  }
}

// About two seconds at the most that the server does.
Tally Peak(Bench& bench, const Load& load, double seconds_each) {
  const int concurrency = std::max(2, 64 / load.operations);
  const int calls = 2 / seconds_each / load.operations;
  return bench.ClosedLoop(load, concurrency, std::max(calls, 2 * concurrency));
}

struct FloodResult {
  double served;        // As a share of the peak.
  double worker_share;  // The same, by the worker's CPU time.
  double recovery_seconds;
};

FloodResult Flood(Bench& bench, const v1::Operation& operation,
                  const Load& load) {
  constexpr double kSeconds = 6;
  const double normal = bench.Latency(operation, 51);
  const Tally peak = Peak(bench, load, normal);
  const double capacity = Rate(load, peak) / load.operations;
  const double idle_threads = bench.server().Status("Threads");
  double midway_megabytes = 0;
  double slowest_check = 0;
  std::thread observer([&] {
    Client prober(bench.server().Setting("probe_listen"));
    for (int second = 1; second < kSeconds; ++second) {
      absl::SleepFor(absl::Seconds(1));
      if (second == kSeconds / 2) midway_megabytes = bench.Megabytes();
      slowest_check =
          std::max({slowest_check, SecondsOf([&] { prober.Health(); }),
                    SecondsOf([&] { bench.server().Metrics(); })});
    }
  });
  double final_megabytes = 0;
  double threads = 0;
  absl::Time ended;
  const Tally tally =
      bench.OpenLoop(load, 10 * capacity, absl::Seconds(kSeconds), [&] {
        ended = absl::Now();
        final_megabytes = bench.Megabytes();
        threads = bench.server().Status("Threads");
      });
  while (bench.Latency(operation, 5) > 1.5 * normal &&
         absl::Now() < ended + absl::Seconds(30)) {
  }
  const double recovery = absl::ToDoubleSeconds(absl::Now() - ended);
  observer.join();

  const double peak_rate =
      (Rate(load, peak) + Rate(load, Peak(bench, load, normal))) / 2;
  const FloodResult result = {Rate(load, tally) / peak_rate,
                              WorkerShare(tally) / WorkerShare(peak), recovery};
  int offered = 0;
  for (const auto& [outcome, calls] : tally.calls) offered += calls;
  absl::PrintF(
      "  at %.1f times %.0f/s: %.1f%% of the peak, %.1f%% by the worker's CPU "
      "time (%s)\n"
      "    memory %.0f MB midway, %.0f at the end, %.0f at most; threads %.0f "
      "then %.0f; "
      "probe and metrics within %.0f ms; latency normal after %.2f s\n",
      offered / kSeconds / capacity, Rate(load, peak), 100 * result.served,
      100 * result.worker_share, tally.ToString(), midway_megabytes,
      final_megabytes, bench.Megabytes("VmHWM"), idle_threads, threads,
      slowest_check * 1e3, recovery);
  return result;
}

template <v1::Suite kSuite, int kBatchSize>
void MeasureFlood(const Flags& given_flags) {
  Flags flags = given_flags;
  flags.emplace_back("--probe_listen=127.0.0.1:0");
  Bench bench(flags);
  const v1::Operation operation = bench.SecretOperation(kSuite);
  const Load load =
      kBatchSize == 1 ? Load(operation) : Load(Repeat(operation, kBatchSize));
  const double capacity =
      Rate(load, Peak(bench, load, bench.Latency(operation, 51))) / kBatchSize;
  absl::PrintF(
      "%s, %d to a call; at 0.7 times the peak: %s\n", NameOf(kSuite),
      kBatchSize,
      bench.OpenLoop(load, 0.7 * capacity, absl::Seconds(3)).ToString());
  std::vector<double> served, worker_shares, recoveries;
  for (int round = 0; round < 3; ++round) {
    const FloodResult result = Flood(bench, operation, load);
    served.push_back(result.served);
    worker_shares.push_back(result.worker_share);
    recoveries.push_back(result.recovery_seconds);
  }
  absl::PrintF(
      "  medians: %.1f%% of the peak, %.1f%% by the worker's CPU time; latency "
      "normal after %.2f s\n",
      100 * Median(served), 100 * Median(worker_shares), Median(recoveries));
}

// Each answer is followed by a new call, so the server never catches up.
void KeepCallsOpen(const Flags& flags, int open_calls, int connections) {
  Bench bench(flags);
  const Load load(bench.SecretOperation(v1::SUITE_SIDH_P434));
  const double idle = bench.server().Status("Threads");
  const Tally tally = bench.ClosedLoop(load, open_calls, 60'000, connections);
  absl::PrintF(
      "%d open calls on %d connections, for %.0f s: %s; threads %.0f then "
      "%.0f; %.0f MB at most; the worker had %.0f%% of the CPU\n",
      open_calls, connections, tally.seconds, tally.ToString(), idle,
      bench.server().Status("Threads"), bench.Megabytes("VmHWM"),
      100 * WorkerShare(tally));
}

void MeasureThreads(const Flags& flags) {
  KeepCallsOpen(flags, 8000, 256);
  KeepCallsOpen(flags, 24'000, 12);
}

void MeasureLargeMessages(const Flags& flags) {
  Bench bench(flags);
  const Load load(Encapsulate(v1::SUITE_X_WING, std::string(4'000'000, 'x')));
  const Tally tally = bench.ClosedLoop(load, 200, 2000);
  absl::PrintF("200 concurrent messages of 4 MB: %s; %.0f MB at most\n",
               tally.ToString(), bench.Megabytes("VmHWM"));
}

void MeasureLeaks(const Flags& flags) {
  Bench bench(flags);
  const Load good(Generate(v1::SUITE_X_WING));
  const Load bad(Encapsulate(v1::SUITE_X_WING, "short"));
  for (int calls = 40'000; calls <= 200'000; calls += 40'000) {
    const Tally served = bench.ClosedLoop(good, 32, 30'000);
    const Tally refused = bench.ClosedLoop(bad, 32, 10'000);
    absl::PrintF("after %d calls (%s, %s): %.1f MB, %.0f files, %.0f threads\n",
                 calls, served.ToString(), refused.ToString(),
                 bench.Megabytes(),
                 bench.server().Metrics().Sum("process_open_fds"),
                 bench.server().Status("Threads"));
  }
}

struct Scenario {
  std::string_view name;
  void (*measure)(const Flags&);
};
constexpr Scenario kScenarios[] = {
    {"footprint", MeasureFootprint},
    {"latency", MeasureLatency},
    {"echo", MeasureAgainstEcho},
    {"lanes", MeasureLanes},
    {"quiet", MeasureQuietCaller},
    {"audit", MeasureAudit},
    {"flood_p751", MeasureFlood<v1::SUITE_SIDH_P751, 1>},
    {"flood_p434", MeasureFlood<v1::SUITE_SIDH_P434, 1>},
    {"flood_batches", MeasureFlood<v1::SUITE_SIDH_P434, 64>},
    {"threads", MeasureThreads},
    {"large", MeasureLargeMessages},
    {"leaks", MeasureLeaks},
};

int Main(const std::vector<std::string>& arguments) {
  Flags flags;
  std::vector<Scenario> chosen;
  for (const std::string& argument : arguments) {
    const auto* scenario =
        std::ranges::find(kScenarios, argument, &Scenario::name);
    if (argument.starts_with("--")) {
      flags.push_back(argument);
    } else if (scenario != std::end(kScenarios)) {
      chosen.push_back(*scenario);
    } else {
      absl::FPrintF(stderr, "'%s' is no scenario. They are:", argument);
      for (const Scenario& known : kScenarios)
        absl::FPrintF(stderr, " %s", known.name);
      absl::FPrintF(stderr, "\n");
      return 2;
    }
  }
  if (chosen.empty())
    chosen.assign(std::begin(kScenarios), std::end(kScenarios));
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  for (const Scenario& scenario : chosen) {
    absl::PrintF("== %s\n", scenario.name);
    scenario.measure(flags);
  }
  return 0;
}

}  // namespace
}  // namespace isokex::test

int main(int argc, char** argv) {
  return isokex::test::Main({argv + 1, argv + argc});
}
