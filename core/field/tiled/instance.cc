// The tiled kernels for one ISOKEX_PRIME, compiled for AVX-512 with IFMA.

#include ISOKEX_PRIME_HEADER
#include "core/field/avx512/instructions.h"
#include "core/field/tiled/tiled_backend.h"
#include "core/field/tiled/tiled_kernels.h"

namespace isokex {

template struct TiledBackend<ISOKEX_PRIME, Avx512Instructions>;

}  // namespace isokex
