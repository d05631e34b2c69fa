// The catalog holds the schemes that the table of suites names. They are made
// once, on first use.

#ifndef ISOKEX_CORE_ENGINE_CATALOG_H_
#define ISOKEX_CORE_ENGINE_CATALOG_H_

#include "core/scheme/scheme.h"
#include "core/suite.h"

namespace isokex {

// Returns null for a number that names no suite.
const Scheme* FindScheme(Suite suite);

}  // namespace isokex

#endif  // ISOKEX_CORE_ENGINE_CATALOG_H_
