// The kernels of one back end, on real instructions where this file is
// compiled for them, and otherwise on emulated ones under the same name.

#include ISOKEX_PRIME_HEADER
#include "core/field/avx512/vector_backend.h"
#include "core/field/avx512/vector_kernels.h"
#include "core/field/fma/kernels.h"
#include "core/field/packed/packed_kernels.h"
#include "core/field/tiled/tiled_kernels.h"
#include "core/field/twin/twin_kernels.h"

#ifdef __AVX512F__
#include "core/field/avx512/instructions.h"
#else
#include "tests/core/support/emulated_instructions.h"
#endif

namespace isokex {

#ifndef __AVX512F__
struct Avx512Instructions : EmulatedInstructions {};
#endif

#ifdef ISOKEX_AVX512F
template struct FmaBackend<ISOKEX_PRIME, 8>;
#else
template struct VectorBackend<ISOKEX_PRIME, Avx512Instructions>;
#endif
#ifdef ISOKEX_TILED
template struct TiledBackend<ISOKEX_PRIME, Avx512Instructions>;
#endif
#ifdef ISOKEX_TWIN
template struct TwinBackend<ISOKEX_PRIME, Avx512Instructions>;
#endif
#ifdef ISOKEX_PACKED
template struct PackedBackend<ISOKEX_PRIME, Avx512Instructions>;
#endif

}  // namespace isokex
