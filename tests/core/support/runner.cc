#include "tests/core/support/runner.h"

#include <algorithm>
#include <cstdlib>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "core/backends/selection.h"
#include "core/base/workspace.h"
#include "core/field/prime.h"
#include "core/run_requests.h"
#include "core/schemes/catalog.h"
#include "core/suite.h"
#include "tests/core/support/emulated_instructions.h"
#include "tests/core/support/test_instances.h"
#include "tests/core/support/three_lanes.h"

namespace isokex {
namespace {

template <template <class> class Backend>
const Arithmetic* OnTwoPrimes(const ParameterSet& set) {
  if (set.e2 == P434::kE2) return &TestArithmeticOf<Backend<P434>>();
  return set.e2 == P610::kE2 ? &TestArithmeticOf<Backend<P610>>() : nullptr;
}

}  // namespace

bool Runner::Has(Suite suite) const {
  const ParameterSet* set = FindSpec(suite)->set;
  return set == nullptr || arithmetic(*set) != nullptr;
}

std::vector<Response> Runner::Run(std::span<const Request> requests,
                                  RandomSource& random, DlogMethod dlog) const {
  std::vector<Response> responses(requests.size());
  Workspace workspace;
  const auto select = [&](const ParameterSet& set) {
    return Selection{.wide = arithmetic(set)};
  };
  RunRequests(select, dlog, workspace, random, requests, responses);
  return responses;
}

Response Runner::Run(const Request& request, RandomSource& random) const {
  return Run({&request, 1}, random)[0];
}

std::vector<Runner> RealRunners() {
  std::vector<Runner> runners;
  for (const Backend backend : AvailableBackends()) {
    runners.push_back(
        {std::string(BackendName(backend)), [backend](const ParameterSet& set) {
           const Selection selection = SelectArithmetic(backend, set);
           return selection.wide != nullptr ? selection.wide : selection.single;
         }});
    if (backend == Backend::kAvx512Ifma) {
      runners.push_back({"spare_lanes", [backend](const ParameterSet& set) {
                           return SelectArithmetic(backend, set).single;
                         }});
    }
  }
  return runners;
}

std::vector<Runner> EmulatedLanes() {
  return {{"emulated_ifma", OnTwoPrimes<EmulatedIfma>, true},
          {"emulated_avx512f", OnTwoPrimes<EmulatedAvx512F>, true}};
}

Runner EmulatedSpareLanes() {
  return {"emulated_spare_lanes",
          [](const ParameterSet& set) {
            return set.e2 == P610::kE2 ? &PortableWithSpareLanes<P610>()
                                       : nullptr;
          },
          true};
}

std::vector<Runner> AllRunners() {
  std::vector<Runner> runners = RealRunners();
  runners.push_back({"three_lanes", [](const ParameterSet& set) {
                       return set.e2 == P434::kE2
                                  ? &TestArithmeticOf<ThreeLanes<P434>>()
                                  : nullptr;
                     }});
  for (const Runner& runner : EmulatedLanes()) runners.push_back(runner);
  runners.push_back(EmulatedSpareLanes());
  if (const char* only = std::getenv("ISOKEX_RUNNERS")) {
    const std::vector<std::string> names = absl::StrSplit(only, ',');
    std::erase_if(runners, [&](const Runner& runner) {
      return std::ranges::count(names, runner.name) == 0;
    });
  }
  return runners;
}

}  // namespace isokex
