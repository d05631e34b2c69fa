// A known answer for each prime, to catch a back end that miscomputes.

#ifndef ISOKEX_CORE_SCHEMES_SELF_TEST_H_
#define ISOKEX_CORE_SCHEMES_SELF_TEST_H_

#include "core/base/workspace.h"
#include "core/schemes/arithmetic.h"
#include "core/schemes/parameter_set.h"

namespace isokex {

// `set` is one of the four plain sets. Builds no table.
bool GivesKnownAnswer(const Arithmetic& arithmetic, const ParameterSet& set,
                      Workspace& workspace);

}  // namespace isokex

#endif  // ISOKEX_CORE_SCHEMES_SELF_TEST_H_
