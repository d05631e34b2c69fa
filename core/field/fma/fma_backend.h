// The back ends avx2 and avx512f multiply in doubles, since two fused
// multiply-adds give all the bits of a product (Emmart, Zheng and Weems, 2018),
// and their integer multiplier gives only 64. Only kernels.h, which defines the
// members declared here, is compiled for their instructions, so the algorithms
// above never are.

#ifndef ISOKEX_CORE_FIELD_FMA_FMA_BACKEND_H_
#define ISOKEX_CORE_FIELD_FMA_FMA_BACKEND_H_

#include <cstdint>
#include <span>

#include "core/field/fma/environment.h"
#include "core/field/fma/layout.h"
#include "core/field/product_sum.h"

namespace isokex {

// This is a FieldBackend on vectors of kWidth doubles. Its elements are signed,
// and limb_plan.h has their bounds.
template <class P, int kWidth>
struct FmaBackend : fma::Layout<P, kWidth> {
  using Limbs = typename fma::Layout<P, kWidth>::Limbs;
  using Stored = typename fma::Layout<P, kWidth>::Stored;
  using Environment = fma::Environment;

  static void Broadcast(Limbs& out, const Stored& a);
  static void Add(Limbs& out, const Limbs& a, const Limbs& b);
  static void Sub(Limbs& out, const Limbs& a, const Limbs& b,
                  const Stored& offset);
  static void Swap(uint64_t lanes, Limbs& a, Limbs& b);
  static void LookUp(Limbs& out, std::span<const Stored> table,
                     const uint64_t* lanes);
  static void Mul(Limbs& out, const Limbs& a, const Limbs& b);
  static void Square(Limbs& out, const Limbs& a);
  static void SumOfProducts(Limbs& out,
                            std::span<const ProductTerm<Limbs>> terms);
  static void Mul2(Limbs& re, Limbs& im, const Limbs& a0, const Limbs& a1,
                   const Limbs& b0, const Limbs& b1);
  static void Square2(Limbs& re, Limbs& im, const Limbs& a0, const Limbs& a1);
};

template <class P>
using Avx2 = FmaBackend<P, 4>;
template <class P>
using Avx512F = FmaBackend<P, 8>;

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_FMA_FMA_BACKEND_H_
