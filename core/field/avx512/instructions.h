// This file wraps the few vector instructions that the kernels use.

#ifndef ISOKEX_CORE_FIELD_AVX512_INSTRUCTIONS_H_
#define ISOKEX_CORE_FIELD_AVX512_INSTRUCTIONS_H_

#include <immintrin.h>

#include <cstdint>

namespace isokex {

// These are always inlined, since a copy left in an object file could be the
// one that the linker keeps for a file built for another CPU.
#define ISOKEX_INSTRUCTION [[gnu::always_inline]] static

struct Avx512Instructions {
  using Vector = __m512i;

  ISOKEX_INSTRUCTION Vector Splat(uint64_t word) {
    return _mm512_set1_epi64(static_cast<int64_t>(word));
  }
  ISOKEX_INSTRUCTION Vector Add(Vector a, Vector b) {
    return _mm512_add_epi64(a, b);
  }
  ISOKEX_INSTRUCTION Vector Sub(Vector a, Vector b) {
    return _mm512_sub_epi64(a, b);
  }
  ISOKEX_INSTRUCTION Vector And(Vector a, Vector b) {
    return _mm512_and_si512(a, b);
  }
  ISOKEX_INSTRUCTION Vector Or(Vector a, Vector b) {
    return _mm512_or_si512(a, b);
  }
  // Returns all ones in these lanes. The compiler is not told, or it would mask
  // loads, which a CPU may then skip.
  ISOKEX_INSTRUCTION Vector LaneMask(uint64_t lanes) {
    return Pinned(Blend(lanes, Splat(~uint64_t{0}), Splat(0)));
  }
  ISOKEX_INSTRUCTION Vector ShiftRightSigned(Vector a, unsigned bits) {
    return _mm512_srai_epi64(a, bits);
  }
  ISOKEX_INSTRUCTION Vector Blend(uint64_t lanes, Vector if_set,
                                  Vector if_clear) {
    return _mm512_mask_blend_epi64(static_cast<__mmask8>(lanes), if_clear,
                                   if_set);
  }

  // Loads the first `count` words, and then zeros.
  ISOKEX_INSTRUCTION Vector Load(const uint64_t* words, int count) {
    return _mm512_maskz_loadu_epi64((1 << count) - 1, words);
  }
  ISOKEX_INSTRUCTION void Store(uint64_t* words, Vector a) {
    _mm512_storeu_si512(words, a);
  }
  // Repeats two words four times.
  ISOKEX_INSTRUCTION Vector SplatPair(const uint64_t* words) {
    return _mm512_broadcast_i32x4(
        _mm_loadu_si128(reinterpret_cast<const __m128i*>(words)));
  }
  // Makes the compiler load what was stored here, not take it from registers.
  template <class Words>
  ISOKEX_INSTRUCTION void KeepInMemory([[maybe_unused]] Words& words) {
#if !__has_feature(memory_sanitizer)  // MSan stops at any assembly.
    __asm__("" : "+m"(words));
#endif
  }
  ISOKEX_INSTRUCTION Vector ShiftLeft(Vector a, unsigned bits) {
    return _mm512_slli_epi64(a, bits);
  }
  // Each index picks one of the 16 words of a and b.
  ISOKEX_INSTRUCTION Vector Permute(Vector a, Vector indices, Vector b) {
    return _mm512_permutex2var_epi64(a, indices, b);
  }

  // Returns sum + the product of the low 32 bits of a and b.
  ISOKEX_INSTRUCTION Vector MulAdd32(Vector sum, Vector a, Vector b) {
    return Pinned(Add(sum, _mm512_mul_epu32(a, b)));
  }

#ifdef __AVX512IFMA__
  // Returns sum + the low or high half of the product of the low 52 bits of a
  // and b.
  ISOKEX_INSTRUCTION Vector MulAddLow52(Vector sum, Vector a, Vector b) {
    return Pinned(_mm512_madd52lo_epu64(sum, a, b));
  }
  ISOKEX_INSTRUCTION Vector MulAddHigh52(Vector sum, Vector a, Vector b) {
    return Pinned(_mm512_madd52hi_epu64(sum, a, b));
  }
#endif

 private:
  // Keeps products in the order written, which fits the 32 registers. Left to
  // itself the compiler regroups the sums and spills.
  ISOKEX_INSTRUCTION Vector Pinned(Vector a) {
#if !__has_feature(memory_sanitizer)  // MSan stops at any assembly.
    __asm__("" : "+v"(a));
#endif
    return a;
  }
};

#undef ISOKEX_INSTRUCTION

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_AVX512_INSTRUCTIONS_H_
