// This is the back end of eight IFMA lanes. Limb i of all eight elements fills
// one 512-bit vector. Only vector_kernels.h, which defines the members declared
// here, is compiled for AVX-512, so the algorithms above never are.

#ifndef ISOKEX_CORE_FIELD_AVX512_VECTOR_BACKEND_H_
#define ISOKEX_CORE_FIELD_AVX512_VECTOR_BACKEND_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/base/words.h"

namespace isokex {

// This is a FieldBackend. Simd is a set of vector instructions, real or
// emulated. Between calls every limb is below 2^kLimbBits.
template <class P, class Simd>
struct VectorBackend {
  using Prime = P;
  static constexpr int kLanes = 8;
  static constexpr int kLimbBits = 52;
  static constexpr size_t kLimbs = (P::kRadixBits + kLimbBits - 1) / kLimbBits;
  static constexpr int kRadixBits = kLimbBits * kLimbs;

  struct alignas(64) Limbs {
#if __has_feature(memory_sanitizer)
    // MSan forgets the marks of a large argument, unless a constructor of its
    // own has it passed by address.
    Limbs() = default;
    Limbs(const Limbs& other) { *this = other; }
    Limbs& operator=(const Limbs&) = default;
#endif
    uint64_t limb[kLimbs][kLanes];
  };
  struct Stored {
    uint64_t limb[kLimbs];
  };

  template <size_t N>
  static constexpr Stored FromInteger(const Words<N>& n) {
    Stored stored;
#pragma unroll
    for (size_t i = 0; i < kLimbs; ++i) {
      stored.limb[i] = BitsAt(n, i * kLimbBits, kLimbBits);
    }
    return stored;
  }
  static typename P::Integer ToInteger(const Stored& stored) {
    typename P::Integer n{};
#pragma unroll
    for (size_t i = 0; i < kLimbs; ++i) {
      const size_t word = i * kLimbBits / 64;
      const DoubleWord bits = DoubleWord{stored.limb[i]} << i * kLimbBits % 64;
      if (word < P::kWords) n[word] |= static_cast<uint64_t>(bits);
      if (word + 1 < P::kWords)
        n[word + 1] |= static_cast<uint64_t>(bits >> 64);
    }
    return n;
  }
  static Stored Extract(const Limbs& a, int lane) {
    Stored stored;
    for (size_t i = 0; i < kLimbs; ++i) stored.limb[i] = a.limb[i][lane];
    return stored;
  }
  static void Insert(Limbs& out, int lane, const Stored& a) {
    for (size_t i = 0; i < kLimbs; ++i) out.limb[i][lane] = a.limb[i];
  }

  static void Broadcast(Limbs& out, const Stored& a);
  static void Add(Limbs& out, const Limbs& a, const Limbs& b);
  static void Sub(Limbs& out, const Limbs& a, const Limbs& b,
                  const Stored& offset);
  static void Swap(uint64_t lanes, Limbs& a, Limbs& b);
  static void LookUp(Limbs& out, std::span<const Stored> table,
                     const uint64_t* lanes);
  static void Mul(Limbs& out, const Limbs& a, const Limbs& b);
  static void Square(Limbs& out, const Limbs& a);
  static void Mul2(Limbs& re, Limbs& im, const Limbs& a0, const Limbs& a1,
                   const Limbs& b0, const Limbs& b1);
  static void Square2(Limbs& re, Limbs& im, const Limbs& a0, const Limbs& a1);
};

struct Avx512Instructions;

template <class P>
using Avx512Ifma = VectorBackend<P, Avx512Instructions>;

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_AVX512_VECTOR_BACKEND_H_
