#include "tests/core/support/runner.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "core/base/workspace.h"
#include "core/engine/catalog.h"
#include "core/engine/checked_request.h"
#include "core/engine/passes.h"
#include "core/sidh/bigmont.h"
#include "core/sidh/primes/p434.h"
#include "core/sidh/primes/p610.h"
#include "core/sidh/sidh.h"
#include "core/sidh/sike.h"
#include "core/suite.h"
#include "tests/core/support/emulated_instructions.h"
#include "tests/core/support/three_lanes.h"

namespace isokex {
namespace {

using sidh::Arithmetic;
using sidh::ParameterSet;

// Null unless the set is one of that back end's prime.
template <class B>
const Arithmetic* OnOnePrime(const ParameterSet& set) {
  if (set.Exponent(2) != B::Prime::kE2) return nullptr;
  return &sidh::ArithmeticOf<sidh::SikeParts, B>();
}

template <template <class> class Backend>
const Arithmetic* OnTwoPrimes(const ParameterSet& set) {
  const Arithmetic* first = OnOnePrime<Backend<sidh::P434>>(set);
  return first != nullptr ? first : OnOnePrime<Backend<sidh::P610>>(set);
}

}  // namespace

const ParameterSet* SetOf(Suite suite) {
  const auto* scheme = As<sidh::IsogenyScheme>(*FindScheme(suite));
  return scheme == nullptr ? nullptr : &scheme->set();
}

std::shared_ptr<const Scheme> SchemeOn(const sidh::Selector& select,
                                       Suite suite) {
  const Scheme& own = *FindScheme(suite);
  if (As<sidh::Sidh>(own))
    return std::make_shared<sidh::Sidh>(*SetOf(suite), select);
  if (As<sidh::Sike>(own))
    return std::make_shared<sidh::Sike>(*SetOf(suite), select);
  if (As<sidh::BigMont>(own))
    return std::make_shared<sidh::BigMont>(*SetOf(suite), select);
  return {std::shared_ptr<void>(), &own};
}

RunStats RunOn(const sidh::Selector& select, std::span<const Request> requests,
               std::span<Response> responses, RandomSource& random,
               DlogMethod dlog, Backend of_other_families) {
  std::vector<CheckedRequest> accepted;
  accepted.reserve(requests.size());
  std::map<uint32_t, std::vector<PassCall>> groups;
  for (size_t i = 0; i < requests.size(); ++i) {
    const auto checked = CheckedRequest::Of(requests[i]);
    responses[i].status = checked.status();
    if (!checked.ok()) continue;
    groups[checked->lane_group()].push_back(
        {accepted.emplace_back(*checked).request(), responses[i]});
  }
  Workspace workspace;
  RunStats total;
  for (const auto& [number, calls] : groups) {
    const Request& first = calls.front().request;
    const RunStats stats = RunInPasses(
        *SchemeOn(select, first.suite), *FindOperation(first.operation),
        {of_other_families, false, dlog, workspace, random}, calls);
    total = {total.lane_passes + stats.lane_passes,
             total.lanes_used + stats.lanes_used,
             total.singles + stats.singles};
  }
  return total;
}

bool Runner::Has(Suite suite) const {
  const ParameterSet* set = SetOf(suite);
  return set == nullptr || arithmetic(*set) != nullptr;
}

sidh::Selector Runner::selector() const {
  return [this](Backend /*backend*/, const ParameterSet& set) {
    return sidh::Selection{arithmetic(set), arithmetic(set)};
  };
}

std::vector<Response> Runner::Run(std::span<const Request> requests,
                                  RandomSource& random, DlogMethod dlog) const {
  std::vector<Response> responses(requests.size());
  RunOn(selector(), requests, responses, random, dlog, backend);
  return responses;
}

Response Runner::Run(const Request& request, RandomSource& random) const {
  return Run({&request, 1}, random)[0];
}

std::vector<Runner> RealRunners() {
  std::vector<Runner> runners;
  for (const Backend backend : AvailableBackends()) {
    runners.push_back({std::string(BackendName(backend)),
                       [backend](const ParameterSet& set) {
                         const sidh::Selection selection =
                             sidh::SelectArithmetic(backend, set);
                         return selection.wide != nullptr ? selection.wide
                                                          : selection.single;
                       },
                       false, backend});
    if (backend == Backend::kAvx512Ifma) {
      runners.push_back({"packed",
                         [backend](const ParameterSet& set) {
                           return sidh::SelectArithmetic(backend, set).single;
                         },
                         false, backend});
    }
  }
  return runners;
}

Runner EmulatedLanes() {
  return {"emulated_ifma", OnTwoPrimes<EmulatedIfma>, true};
}

Runner EmulatedSingleCall() {
  return {"emulated_packed", OnOnePrime<EmulatedPacked<sidh::P610>>, true};
}

std::vector<Runner> AllRunners() {
  std::vector<Runner> runners = RealRunners();
  runners.push_back({"three_lanes", OnOnePrime<ThreeLanes<sidh::P434>>});
  runners.push_back(EmulatedLanes());
  runners.push_back(EmulatedSingleCall());
  if (const char* only = std::getenv("ISOKEX_RUNNERS")) {
    const std::vector<std::string> names = absl::StrSplit(only, ',');
    std::erase_if(runners, [&](const Runner& runner) {
      return std::ranges::count(names, runner.name) == 0;
    });
  }
  return runners;
}

}  // namespace isokex
