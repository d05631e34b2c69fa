// The kernels for one ISOKEX_PRIME, compiled for FMA on vectors of ISOKEX_LANES
// doubles.

#include ISOKEX_PRIME_HEADER
#include "core/field/fma/fma_backend.h"
#include "core/field/fma/kernels.h"

namespace isokex {

template struct FmaBackend<ISOKEX_PRIME, ISOKEX_LANES>;

}  // namespace isokex
