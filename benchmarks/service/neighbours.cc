#include "benchmarks/service/neighbours.h"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <stdexcept>
#include <thread>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "benchmarks/service/bench.h"
#include "proto/mapping/methods.h"
#include "tests/service/support/operations.h"
#include "tests/service/support/scratch_folder.h"

namespace isokex::test {
namespace {

using Flags = std::vector<std::string>;

// echo_server, on the CPU of the bench's own server.
class EchoProcess {
 public:
  EchoProcess(Bench& bench, size_t reply_bytes, int busy_micros)
      // NOLINTNEXTLINE(*-env33-c, bugprone-command-processor)
      : pipe_(popen(absl::StrCat(
                        "exec taskset $(taskset -p ", bench.server().pid(),
                        " | awk '{print $NF}') benchmarks/service/echo_server ",
                        reply_bytes, " ", busy_micros)
                        .c_str(),
                    "r")) {
    char line[64] = {};
    if (std::fgets(line, sizeof line, pipe_) == nullptr)
      throw std::runtime_error("echo_server did not start");
    const std::vector<std::string> numbers = absl::StrSplit(line, ' ');
    pid_ = std::stoi(numbers[0]);
    port_ = std::stoi(numbers[1]);
  }
  ~EchoProcess() {
    kill(pid_, SIGKILL);
    pclose(pipe_);
  }
  std::string address() const { return absl::StrCat("127.0.0.1:", port_); }

 private:
  FILE* pipe_;
  int pid_, port_;
};

double MeanSeconds(Client& client, const Load& load, int calls) {
  return SecondsOf([&] {
           for (int i = 0; i < calls; ++i)
             client.Start(load.path, load.request)->Wait().value();
         }) /
         calls;
}

void CompareWithEcho(const Flags& flags, bool share_cpu) {
  constexpr int kCalls = 40;
  Bench bench(flags, share_cpu);
  for (const v1::Suite suite : {v1::SUITE_X_WING, v1::SUITE_SIDH_P434}) {
    const v1::Operation operation = bench.SecretOperation(suite);
    const Load load(operation);
    const size_t reply_bytes =
        ResponseOf(bench.client().Run(operation)).ByteSizeLong();
    const auto computed = [&] {
      return bench.server().Metrics().Sum(
          "isokex_compute_duration_seconds_sum");
    };
    double core = 0;
    const auto seconds_added = [&] {
      const double before = computed();
      const double whole = MeanSeconds(bench.client(), load, kCalls);
      core = (computed() - before) / kCalls;
      return whole - core;
    };
    seconds_added();
    const int busy_micros = static_cast<int>(core * 1e6);
    const EchoProcess bare(bench, reply_bytes, 0),
        busy(bench, reply_bytes, busy_micros);
    Client of_bare(bare.address()), of_busy(busy.address());
    std::vector<double> added, over_bare, over_busy;
    for (int round = 0; round < 51; ++round) {
      added.push_back(seconds_added());
      over_bare.push_back(added.back() / MeanSeconds(of_bare, load, kCalls));
      over_busy.push_back(added.back() / (MeanSeconds(of_busy, load, kCalls) -
                                          busy_micros / 1e6));
    }
    absl::PrintF(
        "%s on %s: a call adds %.3f ms, which is %.2f times an echo, and %.2f "
        "times what an echo adds to as long a spin\n",
        v1::Suite_Name(suite), share_cpu ? "one CPU" : "two CPUs",
        Median(added) * 1e3, Median(over_bare), Median(over_busy));
  }
}

void BesideAFlood(Bench& bench, std::string_view name, const Load& flood,
                  double calls_per_second) {
  constexpr int kCalls = 200;
  Client quiet(bench.server().address());
  const v1::Operation cheap = bench.SecretOperation(v1::SUITE_X_WING);
  Tally tally;
  std::thread flooder([&] {
    tally = bench.OpenLoop(flood, calls_per_second, absl::Seconds(12));
  });
  const absl::Time start = absl::Now() + absl::Seconds(1);
  std::vector<double> seconds;
  int refused = 0;
  for (int i = 0; i < kCalls; ++i) {
    absl::SleepFor(start + i * absl::Milliseconds(50) - absl::Now());
    seconds.push_back(
        SecondsOf([&] { refused += quiet.Run(cheap).has_failure() ? 1 : 0; }));
  }
  flooder.join();
  std::ranges::sort(seconds);
  absl::PrintF(
      "beside %s (%s): %d of %d refused, median %.1f ms, p99 %.1f ms\n", name,
      tally.ToString(), refused, kCalls, Median(seconds) * 1e3,
      seconds[kCalls * 99 / 100] * 1e3);
}

// The worker's time for a Batch of actions, beyond its deadline.
double SecondsPastDeadline(Bench& bench, const v1::Operation& action) {
  std::ignore = bench.client().Run(Repeat(action, 8),
                                   {.timeout = absl::Milliseconds(100)});
  const double at_deadline = bench.WorkerCpuSeconds();
  absl::SleepFor(absl::Milliseconds(300));
  return bench.WorkerCpuSeconds() - at_deadline;
}

}  // namespace

void MeasureAgainstEcho(const Flags& flags) {
  CompareWithEcho(flags, /*share_cpu=*/true);
  CompareWithEcho(flags, /*share_cpu=*/false);
}

void MeasureQuietCaller(const Flags& flags) {
  Bench bench(flags);
  const v1::Operation p751 = bench.SecretOperation(v1::SUITE_SIDH_P751);
  const v1::Operation action = bench.SecretOperation(v1::SUITE_CTIDH_2048);
  BesideAFlood(bench, "single calls of SIDH_P751", Load(p751), 2000);
  BesideAFlood(bench, "Batches of 64 of them", Load(Repeat(p751, 64)), 50);
  BesideAFlood(bench, "single calls of CTIDH_2048", Load(action), 50);
  std::vector<double> overruns(9);
  for (double& seconds : overruns) seconds = SecondsPastDeadline(bench, action);
  absl::PrintF("an abandoned CTIDH_2048 pass goes on for at most %.1f ms\n",
               std::ranges::max(overruns) * 1e3);
}

void MeasureAudit(const Flags& flags) {
  const ScratchFolder folder;
  Flags with_log = flags;
  with_log.push_back("--audit_log=" + folder.PathOf("audit.log"));
  Bench plain(flags), audited(with_log);
  const Load batch(Repeat(plain.SecretOperation(v1::SUITE_X_WING), 256));
  std::vector<double> ratios(41);
  for (double& ratio : ratios)
    ratio = audited.ClosedLoop(batch, 2, 4).seconds /
            plain.ClosedLoop(batch, 2, 4).seconds;
  absl::PrintF("Batches of X-Wing take %.1f%% longer with an audit log\n",
               100 * (Median(ratios) - 1));
}

}  // namespace isokex::test
