// Times every operation of the core on every back end, beside its peers.

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "benchmarks/peers.h"
#include "benchmarks/ratios.h"
#include "benchmarks/standard_timings.h"
#include "benchmarks/timings.h"
#include "benchmarks/workload.h"
#include "core/engine/catalog.h"
#include "core/suite.h"

namespace isokex {
namespace {

// In calls of `together` requests.
void AddEngineTiming(const Workload& workload, std::string_view label,
                     EngineOptions options, size_t together) {
  AddTiming(
      absl::StrCat(workload.name, "/", label), kKeys / together, kKeys,
      [=]() -> Work {
        const auto engine = std::make_shared<Engine>(*Engine::Create(options));
        const std::span<const Request> requests = RequestsOf(workload);
        // Builds the tables too.
        MustRun(*engine, requests.first(together));
        return [=](size_t unit) {
          std::vector<Response> responses(together);
          engine->Run(requests.subspan(unit * together, together), responses);
        };
      });
}

void AddAllTimings() {
  for (const Workload& workload : AllWorkloads()) {
    for (const Backend backend : AvailableBackends()) {
      AddEngineTiming(workload, BackendName(backend),
                      {backend, DlogMethod::kTables},
                      FindScheme(Suite::kSidhP434)->PlanLanes(backend).lanes);
      if (backend == Backend::kAvx512Ifma)
        AddEngineTiming(workload, "single", {backend}, 1);
      if (backend == Backend::kAdx &&
          workload.name.find("COMPRESSED/keygen_") != std::string::npos) {
        AddEngineTiming(workload, "adx_on_the_fly",
                        {backend, DlogMethod::kOnTheFly}, 1);
      }
    }
    AddPeerTimings(workload);
  }
}

}  // namespace
}  // namespace isokex

int main(int argc, char** argv) {
  isokex::AddAllTimings();
  isokex::AddStandardTimings();
  isokex::RunTimings(argc, argv);
  isokex::PrintRatios();
  isokex::PrintStandardRatios();
}
