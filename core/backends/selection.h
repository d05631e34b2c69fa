// Which arithmetic a back end uses, on this CPU.

#ifndef ISOKEX_CORE_BACKENDS_SELECTION_H_
#define ISOKEX_CORE_BACKENDS_SELECTION_H_

#include <cstddef>

#include "core/schemes/arithmetic.h"
#include "core/schemes/parameter_set.h"
#include "core/suite.h"

namespace isokex {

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

}  // namespace isokex

#endif  // ISOKEX_CORE_BACKENDS_SELECTION_H_
