// This back end takes two walks of a single call side by side. With products in
// twos, that makes four products in Fp2, whose eight parts fill the lanes of
// IFMA. Only twin_kernels.h, which defines the members that are just declared
// here, is compiled for AVX-512.

#ifndef ISOKEX_CORE_FIELD_TWIN_TWIN_BACKEND_H_
#define ISOKEX_CORE_FIELD_TWIN_TWIN_BACKEND_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/base/secret.h"
#include "core/base/words.h"
#include "core/field/avx512/vector_backend.h"
#include "core/field/backend.h"

namespace isokex {

// This is a FieldBackend, with the radix of Wide. Sums are not carried, so a
// limb is signed, and at most 2^kLimbBits times its element's bound.
template <class P, class Simd>
struct TwinBackend {
  using Prime = P;
  using Wide = VectorBackend<P, Simd>;
  static constexpr int kLanes = 2;
  static constexpr int kLimbBits = Wide::kLimbBits;
  static constexpr size_t kLimbs = Wide::kLimbs;
  static constexpr int kRadixBits = Wide::kRadixBits;
  static_assert(P::kHeadroom < 1 << (62 - kLimbBits));

  // Each limb is written whole, or a kernel's load of it would have to wait.
  using Limb = uint64_t __attribute__((vector_size(16), may_alias));
  struct Limbs {
#if __has_feature(memory_sanitizer)
    // As in VectorBackend, this keeps the marks of a large argument.
    Limbs() = default;
    Limbs(const Limbs& other) { *this = other; }
    Limbs& operator=(const Limbs&) = default;
#endif
    Limb limb[kLimbs];
  };
  using Stored = typename Wide::Stored;
  using In = PartsOf<const Limbs>;
  using Out = PartsOf<Limbs>;

  template <size_t N>
  static constexpr Stored FromInteger(const Words<N>& n) {
    return Wide::FromInteger(n);
  }
  static typename P::Integer ToInteger(const Stored& stored) {
    return Wide::ToInteger(stored);
  }
  static Stored Extract(const Limbs& a, int lane) {
    Stored stored;
    int64_t carry = 0;
    for (size_t i = 0; i < kLimbs; ++i, carry >>= kLimbBits) {
      carry += static_cast<int64_t>(a.limb[i][lane]);
      stored.limb[i] = carry & ((int64_t{1} << kLimbBits) - 1);
    }
    return stored;
  }
  static void Insert(Limbs& out, int lane, const Stored& a) {
    for (size_t i = 0; i < kLimbs; ++i) out.limb[i][lane] = a.limb[i];
  }
  static void Broadcast(Limbs& out, const Stored& a) {
    Write(out, [&](size_t i) { return Limb{} + a.limb[i]; });
  }

  static void Swap(uint64_t lanes, Limbs& a, Limbs& b) {
    const Limb mask = MaskOf(lanes);
    for (size_t i = 0; i < kLimbs; ++i) {
      const Limb difference = (a.limb[i] ^ b.limb[i]) & mask;
      a.limb[i] ^= difference;
      b.limb[i] ^= difference;
    }
  }
  static void LookUp(Limbs& out, std::span<const Stored> table,
                     const uint64_t* lanes) {
    out = {};
    for (size_t entry = 0; entry < table.size(); ++entry) {
      const Limb mask = MaskOf(lanes[entry]);
      for (size_t i = 0; i < kLimbs; ++i)
        out.limb[i] |= mask & table[entry].limb[i];
    }
  }

  static void Add(Limbs& out, const Limbs& a, const Limbs& b) {
    Write(out, [&](size_t i) { return a.limb[i] + b.limb[i]; });
  }
  static void Sub(Limbs& out, const Limbs& a, const Limbs& b,
                  const Stored& offset) {
    Write(out,
          [&](size_t i) { return a.limb[i] - b.limb[i] + offset.limb[i]; });
  }

  static void TwoProducts2(Out ab, Out cd, In a, In b, In c, In d);
  static void TwoSquares2(Out aa, Out bb, In a, In b);
  static void Mul2(Limbs& re, Limbs& im, const Limbs& a0, const Limbs& a1,
                   const Limbs& b0, const Limbs& b1);
  // These three are rare in a walk, and leave lanes unused.
  static void Square2(Limbs& re, Limbs& im, const Limbs& a0, const Limbs& a1) {
    Limbs unused[2];
    TwoSquares2({re, im}, {unused[0], unused[1]}, {a0, a1}, {a0, a1});
  }
  static void Mul(Limbs& out, const Limbs& a, const Limbs& b) {
    Limbs unused;
    Mul2(out, unused, a, {}, b, {});
  }
  static void Square(Limbs& out, const Limbs& a) { Mul(out, a, a); }

  // These two copy an element to all of Wide's pairs of lanes, and from one.
  static void Spread(typename Wide::Limbs& out, const Limbs& a);
  static void TakePair(Limbs& out, const typename Wide::Limbs& a, int pair) {
    Write(out, [&](size_t i) {
      return reinterpret_cast<const Limb*>(a.limb[i])[pair];
    });
  }

 private:
  template <class LimbAt>
  static void Write(Limbs& out, LimbAt limb) {
#pragma unroll
    for (size_t i = 0; i < kLimbs; ++i) out.limb[i] = limb(i);
  }
  static Limb MaskOf(uint64_t lanes) {
    return Limb{WordMask(lanes & 1), WordMask(lanes >> 1 & 1)};
  }
};

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_TWIN_TWIN_BACKEND_H_
