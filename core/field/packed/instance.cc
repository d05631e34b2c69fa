// The packed kernels for one ISOKEX_PRIME, compiled for AVX-512 with IFMA.

#include ISOKEX_PRIME_HEADER
#include "core/field/avx512/instructions.h"
#include "core/field/packed/packed_backend.h"
#include "core/field/packed/packed_kernels.h"

namespace isokex {

template struct PackedBackend<ISOKEX_PRIME, Avx512Instructions>;

}  // namespace isokex
