// Usage: ctidh_benchmark [REPETITIONS]
//
// Times CTIDH on every back end, in turns with highctidh. An action's time is
// random by design, so these are medians.

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "benchmarks/peer_calls.h"
#include "benchmarks/timings.h"
#include "benchmarks/workload.h"
#include "core/engine/catalog.h"
#include "core/suite.h"

namespace isokex {
namespace {

// One way to compute an operation. Each run does `count` of them.
struct Path {
  std::string name;
  size_t count;
  std::function<void(size_t key)> run;
  std::vector<double> micros;
};

void Compare(const SuiteInfo& suite, Operation operation,
             const std::vector<Response>& pairs, int repetitions) {
  std::vector<Request> requests;
  for (size_t i = 0; i < pairs.size(); ++i) {
    requests.push_back({.operation = operation,
                        .suite = suite.suite,
                        .private_key = pairs[i].private_key});
    if (operation == Operation::kComputeSharedSecret)
      requests[i].public_key = pairs[(i + 1) % pairs.size()].public_key;
  }
  std::vector<Path> paths;
  if (const PeerCall call = HighctidhsCall(suite)) {
    CheckSameResult(suite.name, call, requests[0]);
    paths.push_back({"highctidh", 1,
                     [call, &requests](size_t key) { call(requests[key]); }});
  }
  for (const Backend backend : AvailableBackends()) {
    if (backend == Backend::kPortable && AvailableBackends().size() > 1)
      continue;
    const auto engine = std::make_shared<Engine>(*Engine::Create({backend}));
    const std::string name(BackendName(backend));
    // These two leave single calls to adx.
    if (backend != Backend::kAvx2 && backend != Backend::kAvx512F)
      paths.push_back({name, 1, [engine, &requests](size_t key) {
                         MustRun(*engine, requests[key]);
                       }});
    if (FindScheme(suite.suite)->PlanLanes(backend).lanes > 1)
      paths.push_back(
          {name + " lanes", requests.size(),
           [engine, &requests](size_t) { MustRun(*engine, requests); }});
  }
  for (int i = 0; i < repetitions; ++i) {
    for (Path& path : paths) {
      const double start = ThreadMicros();
      path.run(i % requests.size());
      path.micros.push_back((ThreadMicros() - start) /
                            static_cast<double>(path.count));
    }
  }
  for (const Path& path : paths) {
    absl::PrintF("%-10s %-19s %-16s %7.2f ms  %5.2f times %s\n", suite.name,
                 OperationName(operation), path.name,
                 Median(path.micros) / 1000,
                 Median(paths[0].micros) / Median(path.micros), paths[0].name);
  }
}

void CompareAll(int repetitions) {
  Engine engine = *Engine::Create();
  for (const Suite suite : {Suite::kCtidh511, Suite::kCtidh512,
                            Suite::kCtidh1024, Suite::kCtidh2048}) {
    const auto pairs =
        MustRun(engine, std::vector(kMaxLanes, Request{.suite = suite}));
    for (const Operation operation :
         {Operation::kDerivePublicKey, Operation::kComputeSharedSecret})
      Compare(*FindSuite(suite), operation, pairs, repetitions);
  }
}

}  // namespace
}  // namespace isokex

int main(int argc, char** argv) {
  int repetitions = 15;
  if (argc > 1 &&
      (!absl::SimpleAtoi(argv[1], &repetitions) || repetitions < 1)) {
    std::fprintf(stderr, "usage: ctidh_benchmark [REPETITIONS]\n");
    return 2;
  }
  isokex::CompareAll(repetitions);
}
