// Runs requests on one chosen arithmetic, however few they are.

#ifndef ISOKEX_TESTS_CORE_SUPPORT_RUNNER_H_
#define ISOKEX_TESTS_CORE_SUPPORT_RUNNER_H_

#include <cstddef>
#include <functional>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "core/schemes/arithmetic.h"
#include "core/schemes/parameter_set.h"
#include "core/suite.h"

namespace isokex {

struct Runner {
  bool Has(Suite suite) const;

  std::vector<Response> Run(std::span<const Request> requests,
                            RandomSource& random = SystemRandom(),
                            DlogMethod dlog = DlogMethod::kTables) const;
  Response Run(const Request& request,
               RandomSource& random = SystemRandom()) const;

  std::string name;
  // Null for a prime that it was not built for.
  std::function<const Arithmetic*(const ParameterSet&)> arithmetic;
  // Emulation is too slow for whole files, and takes a sample.
  bool slow = false;
};

// The product's own, as far as this CPU runs them.
std::vector<Runner> RealRunners();
std::vector<Runner> EmulatedLanes();
Runner EmulatedSpareLanes();
// All, with those that exist only in tests. ISOKEX_RUNNERS, a list of names
// with commas, narrows it.
std::vector<Runner> AllRunners();

inline void PrintTo(const Runner& runner, std::ostream* out) {
  *out << runner.name;
}

}  // namespace isokex

#endif  // ISOKEX_TESTS_CORE_SUPPORT_RUNNER_H_
