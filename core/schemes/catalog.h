// The suites: which scheme each one runs, on which parameters.

#ifndef ISOKEX_CORE_SCHEMES_CATALOG_H_
#define ISOKEX_CORE_SCHEMES_CATALOG_H_

#include "core/schemes/scheme.h"
#include "core/suite.h"

namespace isokex {

// Null for a number that names no suite.
const SuiteSpec* FindSpec(Suite suite);

}  // namespace isokex

#endif  // ISOKEX_CORE_SCHEMES_CATALOG_H_
