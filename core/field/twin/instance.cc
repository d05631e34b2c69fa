// The twin kernels for one ISOKEX_PRIME, compiled for AVX-512 with IFMA.

#include ISOKEX_PRIME_HEADER
#include "core/field/avx512/instructions.h"
#include "core/field/twin/twin_backend.h"
#include "core/field/twin/twin_kernels.h"

namespace isokex {

template struct TwinBackend<ISOKEX_PRIME, Avx512Instructions>;

}  // namespace isokex
