// The only file of the avx512f back end that is compiled for AVX-512.

#include "core/field/avx512_instructions.h"
#include "core/field/prime.h"
#include "core/field/vector_backend.h"
#include "core/field/vector_kernels.h"

namespace isokex {

template struct VectorBackend<P434, Multiplier32<Avx512Instructions>>;
template struct VectorBackend<P503, Multiplier32<Avx512Instructions>>;
template struct VectorBackend<P610, Multiplier32<Avx512Instructions>>;
template struct VectorBackend<P751, Multiplier32<Avx512Instructions>>;

}  // namespace isokex
