// This file has the products of PackedBackend, for primes of no special shape.
//
// In Montgomery's reduction each quotient limb waits for the one before, which
// would leave the multiplier idle. So all low limbs of a product but one are
// instead multiplied by their place's value modulo p, from a table, and those
// rows are independent. A single step of Montgomery's then brings the sum below
// (kLimbs + 2) p.

#ifndef ISOKEX_CORE_FIELD_PACKED_FOLDING_KERNELS_H_
#define ISOKEX_CORE_FIELD_PACKED_FOLDING_KERNELS_H_

#include <array>
#include <cstdint>
#include <span>

#include "core/base/words.h"
#include "core/field/modular.h"
#include "core/field/packed/packed_backend.h"
#include "core/field/packed/packed_numbers.h"
#include "core/field/product_sum.h"

namespace isokex {

template <class P, class Simd>
class FoldingKernels : PackedNumbers<P, Simd> {
 public:
  using Backend = PackedBackend<P, Simd>;
  using Limbs = typename Backend::Limbs;

  ISOKEX_INLINE static void Mul(Limbs& out, const Limbs& a, const Limbs& b) {
    Columns<kWide> columns = ZeroColumns<kWide>();
    AddProduct(columns, a, b);
    Reduce(out, columns);
  }

  ISOKEX_INLINE static void SumOfProducts(
      Limbs& out, std::span<const ProductTerm<Limbs>> terms) {
    Columns<kWide> columns = ZeroColumns<kWide>();
#pragma nounroll
    for (const ProductTerm<Limbs>& term : terms)
      AddProduct(columns, *term.a, *term.b);
    Reduce(out, columns);
  }

  ISOKEX_INLINE static void Mul2(Limbs& re, Limbs& im, const Limbs& a0,
                                 const Limbs& a1, const Limbs& b0,
                                 const Limbs& b1) {
    Limbs minus_b1;
    Backend::Sub(minus_b1, Limbs{}, b1, kMultipleOfP<Backend, kMaxFactor>);
    const ProductTerm<Limbs> real[] = {{&a0, &b0}, {&a1, &minus_b1}},
                             imaginary[] = {{&a0, &b1}, {&a1, &b0}};
    Backend::SumOfProducts(re, real);
    Backend::SumOfProducts(im, imaginary);
  }

  ISOKEX_INLINE static void Square2(Limbs& re, Limbs& im, const Limbs& a0,
                                    const Limbs& a1) {
    Backend::Mul2(re, im, a0, a1, a0, a1);
  }

 private:
  using Base = PackedNumbers<P, Simd>;
  using Base::kBits, Base::kN, Base::kUnit, Base::kVectors;
  using Base::MovedUp, Base::Zero;
  using typename Base::Number;
  using typename Base::Vector;

  // A product fills this many vectors.
  static constexpr int kWide = (2 * kN + 7) / 8;

  static_assert(kN + 2 < 3 * Backend::kSlack / 2, "the prime is too long");
  // Each row adds two halves to a column.
  static_assert(DoubleWord{kMaxProductTerms} * kN << 53 < uint64_t{1} << 63);
  static_assert(DoubleWord{kN + 1} << 53 < Backend::kMaxColumn);

  // These are the halves of products of limbs. An upper half belongs one limb
  // further up, and counts 2^(52 - kBits) times.
  template <int kCount>
  struct Columns {
    std::array<Vector, kCount> low, high;
  };

  template <int kCount>
  ISOKEX_INLINE static Columns<kCount> ZeroColumns() {
    const auto zeros = Base::template Vectors<kCount>(
        [](int /*i*/) ISOKEX_INLINE { return Zero(); });
    return {zeros, zeros};
  }

  template <int kCount>
  ISOKEX_INLINE static void MulAdd(Columns<kCount>& columns, int i,
                                   const Vector& a, const Vector& b) {
    columns.low[i] = Simd::MulAddLow52(columns.low[i], a, b);
    columns.high[i] = Simd::MulAddHigh52(columns.high[i], a, b);
  }

  // Rows that are eight apart share one shifted copy of a.
  ISOKEX_INLINE static void AddProduct(Columns<kWide>& columns, const Limbs& a,
                                       const Limbs& b) {
    const Number factor = Base::Read(a);
#pragma unroll
    for (int shift = 0; shift < 8; ++shift) {
#pragma unroll
      for (int i = 0; i <= kVectors; ++i) {
        if (8 * i >= kN + shift) continue;
        const Vector part = MovedUp(i > 0 ? factor[i - 1] : Zero(),
                                    i < kVectors ? factor[i] : Zero(), shift);
#pragma unroll
        for (int row = shift; row < kN; row += 8)
          MulAdd(columns, row / 8 + i, part, Simd::Splat(b.limb[row]));
      }
    }
  }

  static constexpr uint64_t kQuotientFactor = 0 - InverseModWord(P::kValue[0]);

  // Row i is 2^(kBits (i + 1 - kN)) mod p, and the last one p itself.
  static constexpr auto Rows() {
    std::array<std::array<uint64_t, 8 * kVectors>, kN> rows{};
    Words<P::kWords + 1> power = {1};
    for (int i = kN - 1; i >= 0; --i) {
      const auto row =
          Backend::FromInteger(i == kN - 1 ? P::Multiple(1) : power);
      for (int j = 0; j < kN; ++j) rows[i][j] = row.limb[j];
      AddWords(power, power, P::Multiple(power[0] * kQuotientFactor % kUnit));
      power = ShiftRight(power, kBits);
    }
    return rows;
  }

  ISOKEX_INLINE static Vector Scaled(const Vector& high) {
    return Simd::ShiftLeft(high, 52 - kBits);
  }

  ISOKEX_INLINE static void Reduce(Limbs& out, const Columns<kWide>& columns) {
    alignas(64) static constexpr auto kRows = Rows();
    Vector carries = Zero();
    const auto product =
        Base::template Vectors<kWide>([&](int i) ISOKEX_INLINE {
          const Vector high =
              MovedUp(i > 0 ? columns.high[i - 1] : Zero(), columns.high[i], 1);
          return Base::Carry(Simd::Add(columns.low[i], Scaled(high)), carries,
                             1);
        });
    alignas(64) uint64_t low_limbs[8 * kVectors];
#pragma unroll
    for (int i = 0; i < kVectors; ++i)
      Simd::Store(&low_limbs[8 * i], product[i]);
    Simd::KeepInMemory(low_limbs);

    Columns<kVectors> sum = ZeroColumns<kVectors>();
    sum.low = Base::template Vectors<kVectors>([&](int i) ISOKEX_INLINE {
      const int at = (kN - 1) / 8 + i;
      return MovedUp(product[at], at + 1 < kWide ? product[at + 1] : Zero(),
                     8 - (kN - 1) % 8);
    });
    const auto add_row = [&](int row, const Vector& limb) ISOKEX_INLINE {
#pragma unroll
      for (int i = 0; i < kVectors; ++i)
        MulAdd(sum, i, limb, Simd::Load(&kRows[row][8 * i], 8));
    };
#pragma unroll
    for (int row = 0; row < kN - 1; ++row)
      add_row(row, Simd::Splat(low_limbs[row]));
    const Vector lowest =
        Base::Shuffle(sum.low[0], sum.low[0], [](int /*i*/) { return 0; });
    add_row(kN - 1, Simd::And(Simd::MulAddLow52(Zero(), lowest,
                                                Simd::Splat(kQuotientFactor)),
                              Simd::Splat(kUnit - 1)));

    // The lowest column is now a multiple of kUnit, and only its carry stays.
    Number result = Base::template Vectors<kVectors>([&](int i) ISOKEX_INLINE {
      return Simd::Add(
          MovedUp(sum.low[i], i + 1 < kVectors ? sum.low[i + 1] : Zero(), 7),
          Scaled(sum.high[i]));
    });
    result[0] = Simd::Add(
        result[0],
        Simd::Blend(1, Simd::ShiftRightSigned(sum.low[0], kBits), Zero()));
    Base::Write(out, Base::Carried(result));
  }
};

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_PACKED_FOLDING_KERNELS_H_
