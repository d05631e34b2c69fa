// Avx512Instructions in plain C++, so that any CPU can test the vector kernels.

#ifndef ISOKEX_TESTS_CORE_SUPPORT_EMULATED_INSTRUCTIONS_H_
#define ISOKEX_TESTS_CORE_SUPPORT_EMULATED_INSTRUCTIONS_H_

#include <cstdint>

#include "core/field/avx512/vector_backend.h"
#include "core/field/packed/packed_backend.h"

namespace isokex {

// Out of line, which keeps the unrolled kernels quick to compile.
struct EmulatedInstructions {
  // MemorySanitizer would call a function for each copy of a struct. The files
  // that pass this type are all built without AVX, and so agree on how.
  using Vector [[gnu::vector_size(64)]] = uint64_t;

  static Vector Splat(uint64_t word);
  static Vector Add(const Vector& a, const Vector& b);
  static Vector Sub(const Vector& a, const Vector& b);
  static Vector And(const Vector& a, const Vector& b);
  static Vector Or(const Vector& a, const Vector& b);
  static Vector LaneMask(uint64_t lanes);
  static Vector ShiftRightSigned(const Vector& a, unsigned bits);
  static Vector Blend(uint64_t lanes, const Vector& if_set,
                      const Vector& if_clear);
  static Vector Load(const uint64_t* words, int count);
  static void Store(uint64_t* words, const Vector& a);
  static Vector SplatPair(const uint64_t* words);
  template <class Words>
  static void KeepInMemory(Words& /*words*/) {}
  static Vector ShiftLeft(const Vector& a, unsigned bits);
  static Vector Permute(const Vector& a, const Vector& indices,
                        const Vector& b);
  static Vector MulAdd32(const Vector& sum, const Vector& a, const Vector& b);
  static Vector MulAddLow52(const Vector& sum, const Vector& a,
                            const Vector& b);
  static Vector MulAddHigh52(const Vector& sum, const Vector& a,
                             const Vector& b);
};

template <class P>
using EmulatedIfma = VectorBackend<P, EmulatedInstructions>;
template <class P>
using EmulatedPacked = PackedBackend<P, EmulatedInstructions>;

}  // namespace isokex

#endif  // ISOKEX_TESTS_CORE_SUPPORT_EMULATED_INSTRUCTIONS_H_
