// X25519's ladders for one set of instructions, which this file is compiled
// for.

#include <immintrin.h>

#include "core/standard/lanes/block.h"
#include "core/standard/lanes/field.h"
#include "core/standard/lanes/ladder.h"

#ifdef __AVX512F__
#include "core/field/avx512/instructions.h"
#endif

namespace isokex::x25519 {

// This is what a Field needs of Avx512Instructions, at half the width.
struct Avx2Instructions {
  using Vector = __m256i;

  [[gnu::always_inline]] static Vector MulAdd32(Vector sum, Vector a,
                                                Vector b) {
    sum = _mm256_add_epi64(sum, _mm256_mul_epu32(a, b));
    // Left to itself, the compiler regroups the sums and spills them.
    __asm__("" : "+v"(sum));
    return sum;
  }
};

void ISOKEX_LADDERS(Block& block) {
  RunLadders<Field<ISOKEX_INSTRUCTIONS, ISOKEX_LIMBS>>(block);
}

}  // namespace isokex::x25519
