#include "core/field/avx512_instructions.h"
#include "core/field/prime.h"
#include "core/field/vector_backend.h"
#include "core/field/vector_kernels.h"
#include "tests/core/support/emulated_instructions.h"

namespace isokex {

template struct VectorBackend<P434, ISOKEX_MULTIPLIER>;

}  // namespace isokex
