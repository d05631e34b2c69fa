// This file holds an element of PackedBackend in registers, with its sums and
// carries.

#ifndef ISOKEX_CORE_FIELD_PACKED_PACKED_NUMBERS_H_
#define ISOKEX_CORE_FIELD_PACKED_PACKED_NUMBERS_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "core/field/packed/packed_backend.h"

namespace isokex {

// All the packed kernels are inlined. One left out of line would pass its
// vectors through memory.
#define ISOKEX_INLINE __attribute__((always_inline))

template <class P, class Simd>
struct PackedNumbers {
  using Backend = PackedBackend<P, Simd>;
  using Limbs = typename Backend::Limbs;
  using Stored = typename Backend::Stored;
  using Vector = typename Simd::Vector;

  static constexpr int kN = Backend::kLimbs;
  static constexpr int kVectors = Backend::kVectors;
  static constexpr int kBits = Backend::kLimbBits;
  static constexpr uint64_t kUnit = uint64_t{1} << kBits;

  using Number = std::array<Vector, kVectors>;

  template <size_t N, class Make>
  ISOKEX_INLINE static std::array<Vector, N> Vectors(Make make) {
    std::array<Vector, N> out;
#pragma unroll
    for (size_t i = 0; i < N; ++i) out[i] = make(static_cast<int>(i));
    return out;
  }

  // Slot i of the result is slot source(i) of `first` followed by `second`.
  template <class Source>
  ISOKEX_INLINE static Vector Shuffle(const Vector& first, const Vector& second,
                                      Source source) {
    uint64_t index[8];
#pragma unroll
    for (int i = 0; i < 8; ++i) index[i] = source(i);
    return Simd::Permute(first, Simd::Load(index, 8), second);
  }

  // Returns `upper` moved up by some slots, which the top ones of `lower` fill.
  ISOKEX_INLINE static Vector MovedUp(const Vector& lower, const Vector& upper,
                                      int slots) {
    return Shuffle(lower, upper, [=](int i) { return 8 + i - slots; });
  }

  ISOKEX_INLINE static Vector Zero() { return Simd::Splat(0); }

  ISOKEX_INLINE static Number Read(const Limbs& a) {
    return Vectors<kVectors>(
        [&](int i) ISOKEX_INLINE { return Simd::Load(&a.limb[8 * i], 8); });
  }
  ISOKEX_INLINE static Number Read(const Stored& a) {
    return Vectors<kVectors>([&](int i) ISOKEX_INLINE {
      return Simd::Load(a.limb + 8 * i, std::min(8, kN - 8 * i));
    });
  }
  ISOKEX_INLINE static void Write(Limbs& out, const Number& a) {
#pragma unroll
    for (int i = 0; i < kVectors; ++i) Simd::Store(&out.limb[8 * i], a[i]);
  }

  ISOKEX_INLINE static Number Sum(const Number& a, const Number& b) {
    return Vectors<kVectors>(
        [&](int i) ISOKEX_INLINE { return Simd::Add(a[i], b[i]); });
  }
  ISOKEX_INLINE static Number Difference(const Number& a, const Number& b) {
    return Vectors<kVectors>(
        [&](int i) ISOKEX_INLINE { return Simd::Sub(a[i], b[i]); });
  }

  // Moves what each limb has in excess to the next, which is `step` slots up.
  // `carries` holds those of the vector below, and then this one's.
  ISOKEX_INLINE static Vector Carry(const Vector& limbs, Vector& carries,
                                    int step) {
    const Vector below = carries;
    carries = Simd::ShiftRightSigned(limbs, kBits);
    return Simd::Add(Simd::And(limbs, Simd::Splat(kUnit - 1)),
                     MovedUp(below, carries, step));
  }
  ISOKEX_INLINE static Number Carried(const Number& a) {
    Vector carries = Zero();
    return Vectors<kVectors>(
        [&](int i) ISOKEX_INLINE { return Carry(a[i], carries, 1); });
  }

  // Returns the multiple of p with its slack, in limbs that each lend two units
  // to the one below, so that those of any smaller number can be taken from
  // them.
  ISOKEX_INLINE static Number Minuend(const Stored& multiple) {
    static constexpr Stored kLoans = [] {
      Stored loans;
      for (int i = 0; i < kN; ++i)
        loans.limb[i] = (i + 1 < kN ? 2 * kUnit : 0) - (i > 0 ? 2 : 0);
      return loans;
    }();
    const Number plain = Read(multiple);
    return Sum(Read(kLoans), Vectors<kVectors>([&](int i) ISOKEX_INLINE {
                 return Simd::ShiftLeft(plain[i], Backend::kSlackBits);
               }));
  }
};

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_PACKED_PACKED_NUMBERS_H_
