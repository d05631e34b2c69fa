// The functions that generate.py writes, by the bit length of their prime.

#ifndef ISOKEX_CORE_ASM_ADX_H_
#define ISOKEX_CORE_ASM_ADX_H_

#include <cstdint>

namespace isokex {

template <int kPrimeBits>
struct AdxAssembly;

#define ISOKEX_DECLARE_ASSEMBLY(bits)                                         \
  template <>                                                                 \
  struct AdxAssembly<bits> {                                                  \
    static void FpMul(uint64_t* out, const uint64_t* a,                       \
                      const uint64_t* b) __asm__("isokex_p" #bits "_fp_mul"); \
    static void FpSquare(uint64_t* out,                                       \
                         const uint64_t* a) __asm__("isokex_p" #bits          \
                                                    "_fp_square");            \
    static void Fp2Mul(uint64_t* out, const uint64_t* a,                      \
                       const uint64_t* b) __asm__("isokex_p" #bits            \
                                                  "_fp2_mul");                \
    static void Fp2Square(uint64_t* out,                                      \
                          const uint64_t* a) __asm__("isokex_p" #bits         \
                                                     "_fp2_square");          \
  }

ISOKEX_DECLARE_ASSEMBLY(434);
ISOKEX_DECLARE_ASSEMBLY(503);
ISOKEX_DECLARE_ASSEMBLY(610);
ISOKEX_DECLARE_ASSEMBLY(751);

#undef ISOKEX_DECLARE_ASSEMBLY

}  // namespace isokex

#endif  // ISOKEX_CORE_ASM_ADX_H_
