// The kernels for one ISOKEX_PRIME, compiled for AVX2 and FMA.

#include ISOKEX_PRIME_HEADER
#include "core/field/avx2/fma_backend.h"
#include "core/field/avx2/kernels.h"

namespace isokex {

template struct FmaBackend<ISOKEX_PRIME, 4>;

}  // namespace isokex
