// Which instances of Arithmetic a back end uses.

#ifndef ISOKEX_CORE_SIDH_SELECTION_H_
#define ISOKEX_CORE_SIDH_SELECTION_H_

#include <cstddef>
#include <functional>

#include "core/sidh/arithmetic.h"
#include "core/sidh/parameter_set.h"
#include "core/suite.h"

namespace isokex::sidh {

struct Selection {
  // For requests that are computed one at a time.
  const Arithmetic* single = nullptr;
  // Null if the back end has one lane.
  const Arithmetic* wide = nullptr;
  // The fewest requests that `wide` finishes sooner.
  size_t break_even = 0;
};

// The back end is one of AvailableBackends.
Selection SelectArithmetic(Backend backend, const ParameterSet& set);

// SelectArithmetic, unless a test brings back ends of its own.
using Selector = std::function<Selection(Backend, const ParameterSet&)>;

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_SELECTION_H_
