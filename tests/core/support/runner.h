// Runs requests on one chosen arithmetic, however few they are.

#ifndef ISOKEX_TESTS_CORE_SUPPORT_RUNNER_H_
#define ISOKEX_TESTS_CORE_SUPPORT_RUNNER_H_

#include <cstddef>
#include <functional>
#include <memory>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "core/scheme/scheme.h"
#include "core/sidh/arithmetic.h"
#include "core/sidh/parameter_set.h"
#include "core/sidh/selection.h"
#include "core/suite.h"

namespace isokex {

// Null for a suite outside SIDH's family.
const sidh::ParameterSet* SetOf(Suite suite);

// A suite's scheme, and Engine::Run, on the arithmetic that `select` names.
std::shared_ptr<const Scheme> SchemeOn(const sidh::Selector& select,
                                       Suite suite);
RunStats RunOn(const sidh::Selector& select, std::span<const Request> requests,
               std::span<Response> responses,
               RandomSource& random = SystemRandom(),
               DlogMethod dlog = DlogMethod::kTables,
               Backend of_other_families = Backend::kPortable);

struct Runner {
  bool Has(Suite suite) const;
  // Of the arithmetic for p610, which all but one have.
  size_t lanes() const { return arithmetic(*SetOf(Suite::kSidhP610))->lanes(); }
  sidh::Selector selector() const;

  std::vector<Response> Run(std::span<const Request> requests,
                            RandomSource& random = SystemRandom(),
                            DlogMethod dlog = DlogMethod::kTables) const;
  Response Run(const Request& request,
               RandomSource& random = SystemRandom()) const;

  std::string name;
  // Null for a prime that it was not built for.
  std::function<const sidh::Arithmetic*(const sidh::ParameterSet&)> arithmetic;
  // Emulation is too slow for whole files, and takes a sample.
  bool slow = false;
  // For the suites outside SIDH's family.
  Backend backend = Backend::kPortable;
};

// The product's own, as far as this CPU runs them.
std::vector<Runner> RealRunners();
Runner EmulatedLanes();
Runner EmulatedSingleCall();
// All, with those that exist only in tests. ISOKEX_RUNNERS, a list of names
// with commas, narrows it.
std::vector<Runner> AllRunners();

inline void PrintTo(const Runner& runner, std::ostream* out) {
  *out << runner.name;
}

}  // namespace isokex

#endif  // ISOKEX_TESTS_CORE_SUPPORT_RUNNER_H_
