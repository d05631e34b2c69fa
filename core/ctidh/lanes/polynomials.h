// This file computes with short polynomials over Fp, with their lowest
// coefficient first.

#ifndef ISOKEX_CORE_CTIDH_LANES_POLYNOMIALS_H_
#define ISOKEX_CORE_CTIDH_LANES_POLYNOMIALS_H_

#include <algorithm>
#include <cstddef>
#include <new>
#include <span>

#include "core/field/fp.h"
#include "core/field/product_sum.h"

namespace isokex::ctidh {

// Multiplies `count` polynomials of one degree, which lie in a row in
// `factors`, and leaves the product at its start. `scratch` is as long. At
// these sizes the schoolbook wins, since each coefficient is reduced only once.
template <class B>
void MultiplyAll(Fp<B>* factors, int count, int degree, Fp<B>* scratch) {
  if (count == 1) return;
  const int half = count / 2;
  const int low_degree = half * degree, high_degree = (count - half) * degree;
  Fp<B>* upper = factors + half * (degree + 1);
  MultiplyAll(factors, half, degree, scratch);
  MultiplyAll(upper, count - half, degree, scratch);
  for (int k = 0; k <= count * degree; ++k) {
    ProductSum<B> sum;
    for (int i = std::max(0, k - high_degree); i <= std::min(k, low_degree);
         ++i)
      sum.Add(factors[i], upper[k - i]);
    new (&scratch[k]) Fp<B>(sum.Total());
  }
  std::copy_n(scratch, count * degree + 1, factors);
}

// Writes y^k z^(degree - k) for each k, for a degree of 2 or more.
template <class B, int kBound>
void Monomials(const Fp<B, kBound>& y, const Fp<B, kBound>& z, int degree,
               Fp<B>* out) {
  if (degree == 2) {
    out[0] = Square(z);
    out[1] = y * z;
    out[2] = Square(y);
  } else if (degree % 2 == 1) {
    Monomials(y, z, degree - 1, out);
    out[degree] = out[degree - 1] * y;
    for (int k = 0; k < degree; ++k) out[k] = out[k] * z;
  } else {
    Monomials(y, z, degree / 2, out);
    for (int k = degree; k > 1; --k) {
      new (&out[k])
          Fp<B>(k % 2 == 0 ? Square(out[k / 2]) : out[k / 2] * out[k / 2 + 1]);
    }
    out[1] = out[0] * out[1];
    out[0] = Square(out[0]);
  }
}

// Returns the sum of `count` coefficients, which are `stride` apart, each times
// every second monomial.
template <class B>
Fp<B> Evaluate(const Fp<B>* coefficients, int stride, const Fp<B>* monomials,
               int count) {
  ProductSum<B> sum;
  for (int k = 0; k < count; ++k)
    sum.Add(coefficients[k * stride], monomials[2 * k]);
  return sum.Total();
}

}  // namespace isokex::ctidh

#endif  // ISOKEX_CORE_CTIDH_LANES_POLYNOMIALS_H_
