// The vector kernels of one ISOKEX_PRIME, on emulated instructions.

#include ISOKEX_PRIME_HEADER
#include "core/field/avx512/vector_backend.h"
#include "core/field/avx512/vector_kernels.h"
#include "core/field/packed/packed_kernels.h"
#include "core/field/tiled/tiled_kernels.h"
#include "core/field/twin/twin_kernels.h"
#include "tests/core/support/emulated_instructions.h"

namespace isokex {

#ifdef ISOKEX_IFMA
template struct VectorBackend<ISOKEX_PRIME, EmulatedInstructions>;
#endif
#ifdef ISOKEX_TILED
template struct TiledBackend<ISOKEX_PRIME, EmulatedInstructions>;
#endif
#ifdef ISOKEX_TWIN
template struct TwinBackend<ISOKEX_PRIME, EmulatedInstructions>;
#endif
#ifdef ISOKEX_PACKED
template struct PackedBackend<ISOKEX_PRIME, EmulatedInstructions>;
#endif

}  // namespace isokex
