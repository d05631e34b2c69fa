// This is the back end for a single call on a CPU with IFMA. It has one lane,
// and lays the limbs of one element across the vector. Only packed_kernels.h,
// which defines the members declared here, is compiled for AVX-512.

#ifndef ISOKEX_CORE_FIELD_PACKED_PACKED_BACKEND_H_
#define ISOKEX_CORE_FIELD_PACKED_PACKED_BACKEND_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/base/words.h"
#include "core/field/avx512/vector_backend.h"
#include "core/field/backend.h"
#include "core/field/product_sum.h"
#include "core/field/twin/twin_backend.h"

namespace isokex {

// This is a FieldBackend. Simd is a set of vector instructions, real or
// emulated.
//
// A carry moves only one limb up, since following it further would take as long
// as a product. That has two consequences. A limb may exceed 2^kLimbBits a
// little, up to kMaxLimb. And a difference must stay well above zero, or its
// top limb could go negative: so Sub adds kSlack times the multiple of p that
// it is given, and a value whose type says k p is here below (k - 1/2) kSlack
// p.
template <class P, class Simd>
struct PackedBackend {
  using Prime = P;
  static constexpr int kLanes = 1;
  // The eight lanes of the same CPU take work of which one call has enough.
  using Wide = VectorBackend<P, Simd>;
  // This takes two walks of one call together.
  using Twin = TwinBackend<P, Simd>;

  // A prime of SIDH's shape reduces as in pair_kernels.h. Any other reduces as
  // in folding_kernels.h, whose products are many times p.
  static constexpr bool kFolds = TrailingOnesVartime(P::kValue) < 4 * 51;
  static constexpr int kSlackBits = kFolds ? 6 : 1;
  static constexpr int kSlack = 1 << kSlackBits;

  // Both factors of a product have the slack.
  static constexpr int kLeastRadixBits = P::kRadixBits + 2 * kSlackBits;
  // The multiplier reads 52 bits, of which one is left for the excess. The
  // limbs are as narrow as their number allows, so that p reaches the top one.
  static constexpr size_t kLimbs = (kLeastRadixBits + 50) / 51;
  static constexpr int kLimbBits = (kLeastRadixBits + kLimbs - 1) / kLimbs;
  static constexpr int kRadixBits = kLimbBits * kLimbs;
  static constexpr uint64_t kMaxColumn = uint64_t{1} << 60;
  static constexpr uint64_t kMaxLimb =
      (uint64_t{1} << kLimbBits) + (kMaxColumn >> kLimbBits);
  static_assert(BitsAt(P::kValue, (kLimbs - 1) * kLimbBits, kLimbBits) >= 8,
                "the prime must reach well into its top limb");

  // The slots beyond kLimbs are zero, and there is at least one.
  static constexpr size_t kVectors = kLimbs / 8 + 1;
  static constexpr size_t kSlots = 8 * kVectors;

  // The callers are compiled without AVX-512, and would copy in small pieces. A
  // vector load must wait until such pieces have reached the cache.
  struct alignas(64) Limbs {
    Limbs() = default;
    Limbs(const Limbs& other) { Copy(*this, other); }
    Limbs& operator=(const Limbs& other) {  // NOLINT(*-self-assignment, cert-*)
      Copy(*this, other);
      return *this;
    }

    uint64_t limb[kSlots];
  };
  struct Stored {
    uint64_t limb[kLimbs];
  };

  template <size_t N>
  static constexpr Stored FromInteger(const Words<N>& n) {
    Stored stored;
#pragma unroll
    for (size_t i = 0; i < kLimbs; ++i)
      stored.limb[i] = BitsAt(n, i * kLimbBits, kLimbBits);
    return stored;
  }
  static typename P::Integer ToInteger(const Stored& stored) {
    Words<P::kWords + 1> n{};
#pragma unroll
    for (size_t i = 0; i < kLimbs; ++i) {
      const size_t word = i * kLimbBits / 64;
      const DoubleWord sum = (DoubleWord{n[word + 1]} << 64 | n[word]) +
                             (DoubleWord{stored.limb[i]} << i * kLimbBits % 64);
      n[word] = static_cast<uint64_t>(sum);
      n[word + 1] = static_cast<uint64_t>(sum >> 64);
    }
    for (int k = kSlack; kFolds && k > 1; k /= 2)
      n = ReduceOnce(n, P::Multiple(k));
    return Resize<P::kWords>(n);
  }
  static Stored Extract(const Limbs& a, int /*lane*/) {
    Stored stored;
    for (size_t i = 0; i < kLimbs; ++i) stored.limb[i] = a.limb[i];
    return stored;
  }
  static void Insert(Limbs& out, int /*lane*/, const Stored& a) {
    Broadcast(out, a);
  }
  static void Square(Limbs& out, const Limbs& a) { Mul(out, a, a); }

  static void Copy(Limbs& out, const Limbs& a);
  static void Broadcast(Limbs& out, const Stored& a);
  static void Add(Limbs& out, const Limbs& a, const Limbs& b);
  static void Sub(Limbs& out, const Limbs& a, const Limbs& b,
                  const Stored& offset);
  static void Swap(uint64_t lanes, Limbs& a, Limbs& b);
  static void LookUp(Limbs& out, std::span<const Stored> table,
                     const uint64_t* lanes);
  static void Mul(Limbs& out, const Limbs& a, const Limbs& b);
  static void MulBoth(Limbs& out0, Limbs& out1, const Limbs& a0,
                      const Limbs& a1, const Limbs& b0, const Limbs& b1)
    requires(!kFolds);
  static void SumOfProducts(Limbs& out,
                            std::span<const ProductTerm<Limbs>> terms)
    requires kFolds;
  static void Mul2(Limbs& re, Limbs& im, const Limbs& a0, const Limbs& a1,
                   const Limbs& b0, const Limbs& b1);
  static void Square2(Limbs& re, Limbs& im, const Limbs& a0, const Limbs& a1);
  using In = PartsOf<const Limbs>;
  using Out = PartsOf<Limbs>;
  static void TwoProducts2(Out ab, Out cd, In a, In b, In c, In d)
    requires(!kFolds);
  static void TwoSquares2(Out aa, Out bb, In a, In b)
    requires(!kFolds);
};

template <class P>
using Packed = PackedBackend<P, Avx512Instructions>;

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_PACKED_PACKED_BACKEND_H_
