// The vector kernels for one ISOKEX_PRIME. Only files of this name in
// core/field/ are compiled for AVX-512.

#include ISOKEX_PRIME_HEADER
#include "core/field/avx512/instructions.h"
#include "core/field/avx512/vector_backend.h"
#include "core/field/avx512/vector_kernels.h"

namespace isokex {

template struct VectorBackend<ISOKEX_PRIME, Avx512Instructions>;

}  // namespace isokex
