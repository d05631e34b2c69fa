// This is the back end of eight IFMA lanes, with what long computations in Fp
// need besides: products of any length that stay in the registers, and sums of
// products. tiled_kernels.h defines the members.

#ifndef ISOKEX_CORE_FIELD_TILED_TILED_BACKEND_H_
#define ISOKEX_CORE_FIELD_TILED_TILED_BACKEND_H_

#include <span>

#include "core/field/avx512/vector_backend.h"
#include "core/field/product_sum.h"

namespace isokex {

template <class P, class Simd>
struct TiledBackend : VectorBackend<P, Simd> {
  using Limbs = typename VectorBackend<P, Simd>::Limbs;

  static void Mul(Limbs& out, const Limbs& a, const Limbs& b);
  static void Square(Limbs& out, const Limbs& a);
  static void SumOfProducts(Limbs& out,
                            std::span<const ProductTerm<Limbs>> terms);
};

template <class P>
using TiledIfma = TiledBackend<P, Avx512Instructions>;

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_TILED_TILED_BACKEND_H_
