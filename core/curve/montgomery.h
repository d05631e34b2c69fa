// This file has x-only arithmetic on Montgomery curves y^2 = x^3 + A x^2 + x.
// The field F is Fp<B> or Fp2<B>, for any prime and back end.

#ifndef ISOKEX_CORE_CURVE_MONTGOMERY_H_
#define ISOKEX_CORE_CURVE_MONTGOMERY_H_

#include <array>
#include <new>

#include "core/field/fp.h"
#include "core/field/fp2.h"
#include "core/field/inverse.h"
#include "core/field/legendre.h"
#include "core/field/mask.h"
#include "core/field/two_products.h"

namespace isokex {

// A point has x = X / Z. The identity has Z = 0.
template <class F>
struct XPoint {
  static XPoint FromAffine(const F& x) { return {x, F::One()}; }
  F Affine() const { return x * Invert(z); }

  F x;
  F z;
};

template <class F>
using MaskOf = Mask<typename F::Backend>;

template <int kLanes, class F>
void SwapIf(LaneMask<kLanes> mask, XPoint<F>& p, XPoint<F>& q) {
  SwapIf(mask, p.x, q.x);
  SwapIf(mask, p.z, q.z);
}

// These are the affine x(P), x(Q) and x(P - Q), which fix P and Q up to a
// common sign.
template <class F>
using AffineTriple = std::array<F, 3>;

// A curve is held as (A - 2) / 4 = a24 / c24, so that isogenies need no
// inversion.
template <class F>
struct ProjectiveCurve {
  // Returns {c24 a, a24 b}.
  template <class Other>
  std::array<F, 2> Scale(const F& a, const Other& b) const {
    return TwoProducts(c24, a, a24, b);
  }
  F A() const { return Reduce(Twice(Twice(a24) + c24)) * Invert(c24); }

  typename F::template WithBound<2 * kReduced> a24;
  F c24;
};

// This curve has c24 = 1, which saves 1M in each doubling and tripling.
template <class F>
struct AffineCurve {
  explicit AffineCurve(const F& coefficient)
      : a(coefficient),
        a24(Square(OneHalf<typename F::Backend>()) * (a - Twice(F::One()))) {}

  // Scales as ProjectiveCurve does, without copying the first value.
  template <class Other>
  auto Scale(const F& first, const Other& second) const {
    struct Scaled {
      const F& first;
      F second;
    };
    return Scaled{first, a24 * second};
  }

  F a;
  F a24;
};

// Returns [2]P from (X + Z)^2 and (X - Z)^2. See Montgomery (1987). It costs
// 4M, or 3M if affine.
template <class AnyCurve, class F>
XPoint<F> DoubleFromSquares(const AnyCurve& curve, const F& plus,
                            const F& minus) {
  const auto four_xz = plus - minus;
  const auto [scaled_plus, term] = curve.Scale(plus, four_xz);
  return TwoProducts<XPoint>(scaled_plus, minus, four_xz, scaled_plus + term);
}

template <class AnyCurve, class F>
XPoint<F> Double(const AnyCurve& curve, const XPoint<F>& p) {
  const auto [plus, minus] = TwoSquares(p.x + p.z, p.x - p.z);
  return DoubleFromSquares(curve, plus, minus);
}

// Returns [3]P. See Faz-Hernandez, Lopez, Ochoa-Jimenez and Rodriguez-Henriquez
// (2018), equation 13, with the factor 4 of gamma moved into the squares. It
// costs 7M + 5S, or 6M + 5S if affine.
template <class AnyCurve, class F>
XPoint<F> Triple(const AnyCurve& curve, const XPoint<F>& p) {
  const auto [plus, minus] = TwoSquares(p.x + p.z, p.x - p.z);
  const auto [scaled_plus, term] = curve.Scale(plus, plus - minus);
  const F four_xx = Square(Twice(p.x));
  const F lambda = scaled_plus * minus;
  const auto gamma = scaled_plus + term;
  const auto four_zz = Twice(plus + minus) - four_xx;
  const auto [of_z, of_x] = TwoProducts(gamma, four_zz, gamma, four_xx);
  const auto [top, bottom] = TwoSquares(lambda - of_z, lambda - of_x);
  return TwoProducts<XPoint>(p.x, top, p.z, bottom);
}

// Returns [kEll]P, for kEll of 2 or 3. It holds for every point, the identity
// too.
template <int kEll, class AnyCurve, class F>
XPoint<F> TimesEll(const AnyCurve& curve, const XPoint<F>& p) {
  if constexpr (kEll == 2) {
    return Double(curve, p);
  } else {
    return Triple(curve, p);
  }
}

// Returns [kEll^count]P.
template <int kEll, class AnyCurve, class F>
XPoint<F> TimesPower(const AnyCurve& curve, XPoint<F> p, int count) {
  const auto once = [&](const XPoint<F>& q) {
    return TimesEll<kEll>(curve, q);
  };
  // Each result is built in the place of the one before last, since assigning
  // it would copy it.
  for (; count >= 2; count -= 2) {
    const XPoint<F> half_way = once(p);
    new (&p) XPoint<F>(once(half_way));
  }
  return count == 1 ? once(p) : p;
}

// Returns P + Q, or P - Q, from the other one and the cross products (Xp +
// Zp)(Xq - Zq) and (Xp - Zp)(Xq + Zq). The known one is neither the identity
// nor (0, 0). See Montgomery (1987). It costs 2M + 2S.
template <class F, class First, class Second>
XPoint<F> AddFromCrossProducts(const First& first, const Second& second,
                               const XPoint<F>& known) {
  const auto [top, bottom] = TwoSquares(first + second, first - second);
  return TwoProducts<XPoint>(known.z, top, known.x, bottom);
}

// Does the same from an affine x. It costs 1M + 2S.
template <class F>
XPoint<F> AddFromCrossProducts(const F& first, const F& second,
                               const F& known) {
  const auto [top, bottom] = TwoSquares(first + second, first - second);
  return {top, known * bottom};
}

// Returns the mean of x(P + Q) and x(P - Q), which lie 2 y(P) y(Q) (Zp Zq)^2
// below and above its numerator. See Renes and Smith (2017), Proposition 3.
template <class F>
XPoint<F> MeanOfSumAndDifference(const F& a, const XPoint<F>& p,
                                 const XPoint<F>& q) {
  const auto [xx, zz] = TwoProducts(p.x, q.x, p.z, q.z);
  const auto [xz, zx] = TwoProducts(p.x, q.z, p.z, q.x);
  return {Reduce((xx + zz) * (xz + zx) + Twice(a) * (xx * zz)),
          Square(xz - zx)};
}

// Returns whether P = Q or P = -Q.
template <class F>
MaskOf<F> SameX(const XPoint<F>& p, const XPoint<F>& q) {
  return Equal(p.x * q.z, q.x * p.z);
}

// Returns x^3 + A x^2 + x.
template <class F>
F CurveEquation(const F& a, const F& x) {
  return x * (x * (x + a) + F::One());
}

// Returns whether the point lies on the curve rather than on its twist.
template <class F>
MaskOf<F> IsOnCurveVartime(const F& a, const XPoint<F>& p,
                           MaskOf<F> wanted = MaskOf<F>::Full()) {
  return IsSquareVartime(p.x * p.z * (p.x * (p.x + a * p.z) + Square(p.z)),
                         wanted);
}

// Returns the A of the curve through x(P), x(Q) and x(P - Q). See Costello,
// Longa and Naehrig (2016), section 6.
template <class F>
F CurveThrough(const AffineTriple<F>& x) {
  const auto& [p, q, r] = x;
  const F pq = p * q;
  const F root = Reduce(F::One() - pq - (p + q) * r);
  return Reduce(Square(root) * Invert(Twice(Twice(pq * r))) - (p + q + r));
}

// Returns j = 256 (A^2 - 3)^3 / (A^2 - 4), as a fraction. Its denominator is
// zero exactly for singular curves.
template <class F>
XPoint<F> JFraction(const ProjectiveCurve<F>& curve) {
  // (A^2 - 4) / 16 = t / c24^2.
  const F t = curve.a24 * (curve.a24 + curve.c24);
  const F cc = Square(curve.c24);
  const auto sixteen = Constant<typename F::Backend>({16});
  const auto base = sixteen * t + cc;
  return {sixteen * (Square(base) * base), t * Square(cc)};
}

template <class F>
ProjectiveCurve<F> Projective(const AffineCurve<F>& curve) {
  return {curve.a24, F::One()};
}

// Makes three points affine with one inversion.
template <class F>
AffineTriple<F> Normalize(const std::array<XPoint<F>, 3>& points) {
  AffineTriple<F> inverse = {points[0].z, points[1].z, points[2].z};
  AffineTriple<F> scratch;
  InvertAll<F>(inverse, scratch);
  return {points[0].x * inverse[0], points[1].x * inverse[1],
          points[2].x * inverse[2]};
}

}  // namespace isokex

#endif  // ISOKEX_CORE_CURVE_MONTGOMERY_H_
