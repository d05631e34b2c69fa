// This file has the arithmetic that TiledBackend adds to VectorBackend.
//
// A product is cut into square tiles of ten limbs by ten. One factor of a tile
// and its twenty columns fill the registers, so the multiplier never waits for
// memory, and the code is as short for forty limbs as for ten.

#ifndef ISOKEX_CORE_FIELD_TILED_TILED_KERNELS_H_
#define ISOKEX_CORE_FIELD_TILED_TILED_KERNELS_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/field/avx512/vector_kernels.h"
#include "core/field/modular.h"
#include "core/field/tiled/tiled_backend.h"

namespace isokex {

template <class P, class Simd>
class TiledKernels {
 public:
  using Plain = VectorKernels<P, Simd>;
  using Limbs = typename Plain::Limbs;
  using Vector = typename Simd::Vector;
  static constexpr size_t kN = Plain::kN;

  static void SumOfProducts(Limbs& __restrict out,
                            std::span<const ProductTerm<Limbs>> terms) {
    Vector columns[2 * kN];
    Clear(columns);
#pragma nounroll
    for (const ProductTerm<Limbs>& term : terms) {
#pragma nounroll
      for (size_t i = 0; i < kN; i += kTile) {
#pragma nounroll
        for (size_t j = 0; j < kN; j += kTile) {
          AddTile(columns + i + j, Plain::Read(*term.a) + i,
                  Plain::Read(*term.b) + j);
        }
      }
    }
    Reduce(out, columns);
  }

  // Squares a number, taking each cross product once.
  static void Square(Limbs& __restrict out, const Limbs& element) {
    const Vector* a = Plain::Read(element);
    Vector columns[2 * kN];
    Clear(columns);
#pragma nounroll
    for (size_t i = 0; i < kN; i += kTile) {
      AddTile<true>(columns + 2 * i, a + i, a + i);
#pragma nounroll
      for (size_t j = i + kTile; j < kN; j += kTile)
        AddTile(columns + i + j, a + i, a + j);
    }
#pragma nounroll
    for (size_t i = 0; i < kN; ++i) {
      Vector* pair = columns + 2 * i;
      pair[0] = Simd::Add(pair[0], pair[0]);
      pair[1] = Simd::Add(pair[1], pair[1]);
      MulAdd(pair, a[i], a[i]);
    }
    Reduce(out, columns);
  }

 private:
  static constexpr int kBits = Plain::kBits;
  static constexpr size_t kTile = kN % 10 == 0 ? 10 : 1;
  static constexpr auto kModulus = Plain::Backend::FromInteger(P::kValue);
  // A column has two halves for each limb, from each term and the reduction.
  static_assert(2 * kN * (kMaxProductTerms + 1) < uint64_t{1} << (63 - kBits));

  [[gnu::always_inline]] static void Clear(Vector* columns) {
#pragma unroll
    for (size_t i = 0; i < 2 * kN; ++i) columns[i] = Simd::Splat(0);
  }

  [[gnu::always_inline]] static void MulAdd(Vector* columns, const Vector& a,
                                            const Vector& b) {
    columns[0] = Simd::MulAddLow52(columns[0], a, b);
    columns[1] = Simd::MulAddHigh52(columns[1], a, b);
  }

  // Calls add_row(sum, i) for each row of a tile, with its columns from that
  // row's on in registers.
  template <class AddRow>
  [[gnu::always_inline]] static void ForRows(Vector* __restrict columns,
                                             AddRow add_row) {
    Vector sum[2 * kTile];
#pragma unroll
    for (size_t i = 0; i < kTile; ++i) sum[i] = columns[i];
#pragma unroll
    for (size_t i = 0; i < kTile; ++i) {
      sum[kTile + i] = columns[kTile + i];
      add_row(sum + i, i);
      columns[i] = sum[i];
    }
#pragma unroll
    for (size_t i = kTile; i < 2 * kTile; ++i) columns[i] = sum[i];
  }

  template <bool kAboveDiagonal = false>
  [[gnu::always_inline]] static void AddTile(Vector* __restrict columns,
                                             const Vector* a, const Vector* b) {
    ForRows(columns, [&](Vector* sum, size_t i) __attribute__((always_inline)) {
#pragma unroll
      for (size_t j = 0; j < kTile; ++j) {
        if (!kAboveDiagonal || j > i) MulAdd(sum + j, a[i], b[j]);
      }
    });
  }

  // Runs Montgomery's reduction. The lowest tile of p finds a tile's worth of
  // quotient limbs, which then multiply the rest of p.
  [[gnu::always_inline]] static void Reduce(Limbs& __restrict out,
                                            Vector* __restrict columns) {
    constexpr uint64_t kFactor = 0 - InverseModWord(P::kValue[0]);
#pragma nounroll
    for (size_t low = 0; low < kN; low += kTile) {
      Vector quotients[kTile];
      ForRows(columns + low, [&](Vector* sum,
                                 size_t i) __attribute__((always_inline)) {
        quotients[i] =
            Simd::MulAddLow52(Simd::Splat(0), sum[0], Simd::Splat(kFactor));
        MulAdd(sum, quotients[i], Simd::Splat(kModulus.limb[0]));
        sum[1] = Simd::Add(sum[1], Simd::ShiftRightSigned(sum[0], kBits));
#pragma unroll
        for (size_t j = 1; j < kTile; ++j)
          MulAdd(sum + j, quotients[i], Simd::Splat(kModulus.limb[j]));
      });
#pragma nounroll
      for (size_t high = kTile; high < kN; high += kTile) {
        ForRows(columns + low + high,
                [&](Vector* sum, size_t i) __attribute__((always_inline)) {
                  const Vector limb = Simd::Splat(kModulus.limb[high + i]);
#pragma unroll
                  for (size_t j = 0; j < kTile; ++j)
                    MulAdd(sum + j, limb, quotients[j]);
                });
      }
    }
    Plain::Carry(Plain::Write(out), [&](size_t i) { return columns[kN + i]; });
  }
};

// Up to some length, the plain kernels are unrolled and need no tiles.
template <class P, class Simd>
void TiledBackend<P, Simd>::Mul(Limbs& out, const Limbs& a, const Limbs& b) {
  using K = TiledKernels<P, Simd>;
  if constexpr (K::Plain::kLooped) {
    const ProductTerm<Limbs> term = {&a, &b};
    SumOfProducts(out, {&term, 1});
  } else {
    K::Plain::Mul(out, a, b);
  }
}

template <class P, class Simd>
void TiledBackend<P, Simd>::Square(Limbs& out, const Limbs& a) {
  using K = TiledKernels<P, Simd>;
  if constexpr (K::Plain::kLooped) {
    K::Square(out, a);
  } else {
    K::Plain::Square(out, a);
  }
}

template <class P, class Simd>
void TiledBackend<P, Simd>::SumOfProducts(
    Limbs& out, std::span<const ProductTerm<Limbs>> terms) {
  TiledKernels<P, Simd>::SumOfProducts(out, terms);
}

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_TILED_TILED_KERNELS_H_
