// This is the back end for the primes of core/asm/strips.py, whose assembly
// also adds, subtracts and sums products. Every value is below p.

#ifndef ISOKEX_CORE_FIELD_STRIP_BACKEND_H_
#define ISOKEX_CORE_FIELD_STRIP_BACKEND_H_

#include <span>

#include "core/base/words.h"
#include "core/field/product_sum.h"
#include "core/field/word_backend.h"

namespace isokex {

template <class P, class Assembly>
struct StripBackend : WordBackend<P, Assembly> {
  static_assert(WordBackend<P, Assembly>::kAlwaysReduces);
  using Limbs = typename P::Integer;

  static void Add(Limbs& out, const Limbs& a, const Limbs& b) {
    Assembly::FpAdd(out, a, b);
  }
  static void Sub(Limbs& out, const Limbs& a, const Limbs& b,
                  const Limbs& /*offset*/) {
    Assembly::FpSub(out, a, b);
  }
  static void Mul(Limbs& out, const Limbs& a, const Limbs& b) {
    Assembly::FpMul(out, a, b);
  }
  static void Square(Limbs& out, const Limbs& a) { Assembly::FpSquare(out, a); }

  static void SumOfProducts(Limbs& out,
                            std::span<const ProductTerm<Limbs>> terms) {
    Words<2 * P::kWords> wide;
    Assembly::WideMul(wide, *terms[0].a, *terms[0].b);
    for (const ProductTerm<Limbs>& term : terms.subspan(1))
      Assembly::WideAddMul(wide, *term.a, *term.b);
    Assembly::ReduceWide(out, wide);
  }
};

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_STRIP_BACKEND_H_
