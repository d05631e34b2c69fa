#include "core/field/prime.h"
#include "core/field/vector_backend.h"
#include "core/field/vector_kernels.h"
#include "tests/core/support/emulated_instructions.h"

namespace isokex {

template struct VectorBackend<P434, Multiplier52<EmulatedInstructions>>;
template struct VectorBackend<P610, Multiplier52<EmulatedInstructions>>;
template struct VectorBackend<P434, Multiplier32<EmulatedInstructions>>;
template struct VectorBackend<P610, Multiplier32<EmulatedInstructions>>;

}  // namespace isokex
