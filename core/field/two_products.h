// This file takes two products that do not depend on each other. A back end of
// few lanes may finish them sooner together, since neither then leaves its
// multiplier idle.

#ifndef ISOKEX_CORE_FIELD_TWO_PRODUCTS_H_
#define ISOKEX_CORE_FIELD_TWO_PRODUCTS_H_

#include <array>

#include "core/field/backend.h"
#include "core/field/fp2.h"

namespace isokex {

template <class B>
concept MultipliesFp2InPairs =
    AdjoinsRootOfMinusOne<B> &&
    requires(typename B::Out out, typename B::In in) {
      B::TwoSquares2(out, out, in, in);
    };

template <class F>
using TwoOf = std::array<F, 2>;

// Returns {a b, c d}, in Fp or Fp2. They are built in a Two, such as a point,
// since moving them there later would copy them.
template <template <class> class Two = TwoOf, class A, class B, class C,
          class D>
auto TwoProducts(const A& a, const B& b, const C& c, const D& d) {
  return Two<decltype(a * b)>{a * b, c * d};
}

template <template <class> class Two = TwoOf, MultipliesFp2InPairs B, int kA,
          int kB, int kC, int kD>
Two<Fp2<B>> TwoProducts(const Fp2<B, kA>& a, const Fp2<B, kB>& b,
                        const Fp2<B, kC>& c, const Fp2<B, kD>& d) {
  static_assert(FitsProduct<B>(kA, kB) && FitsProduct<B>(kC, kD));
  Two<Fp2<B>> products;
  auto& [ab, cd] = products;
  B::TwoProducts2(ab.Parts(), cd.Parts(), a.Parts(), b.Parts(), c.Parts(),
                  d.Parts());
  return products;
}

template <class A, class B>
auto TwoSquares(const A& a, const B& b) {
  return std::array{Square(a), Square(b)};
}

template <MultipliesFp2InPairs B, int kA, int kB>
std::array<Fp2<B>, 2> TwoSquares(const Fp2<B, kA>& a, const Fp2<B, kB>& b) {
  static_assert(FitsSquare<B>(kA) && FitsSquare<B>(kB));
  std::array<Fp2<B>, 2> squares;
  B::TwoSquares2(squares[0].Parts(), squares[1].Parts(), a.Parts(), b.Parts());
  return squares;
}

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_TWO_PRODUCTS_H_
