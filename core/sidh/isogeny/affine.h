// This file has points with both coordinates, for the few steps that need a y.

#ifndef ISOKEX_CORE_SIDH_ISOGENY_AFFINE_H_
#define ISOKEX_CORE_SIDH_ISOGENY_AFFINE_H_

#include <array>

#include "core/field/fp2.h"
#include "core/field/inverse.h"
#include "core/field/mask.h"
#include "core/field/roots.h"
#include "core/sidh/isogeny/points.h"

namespace isokex::sidh {

// An AffinePoint is never the identity.
template <class B>
struct AffinePoint {
  Fp2<B> x;
  Fp2<B> y;
};

template <class B>
using PointPair = std::array<AffinePoint<B>, 2>;

template <class B>
void SwapIf(Mask<B> mask, AffinePoint<B>& p, AffinePoint<B>& q) {
  SwapIf(mask, p.x, q.x);
  SwapIf(mask, p.y, q.y);
}

template <class B>
AffinePoint<B> operator-(const AffinePoint<B>& p) {
  return {p.x, Reduce(-p.y)};
}

// Returns one of the two points with this x, which must not lie on the twist.
template <class B>
AffinePoint<B> Lift(const Fp2<B>& a, const Fp2<B>& x) {
  return {x, SquareRoot(CurveEquation(a, x))};
}

// x(P + Q) and x(P - Q) have the mean of this over (x(P) - x(Q))^2. See Renes
// and Smith (2017), Proposition 3.
template <class B>
Fp2<B> BiquadraticTerm(const Fp2<B>& a, const Fp2<B>& p, const Fp2<B>& q) {
  const Fp2<B> pq = p * q;
  return Reduce((pq + Fp2<B>::One()) * (p + q) + Twice(a) * pq);
}

// Recovers Q from P, x(Q) and x(P - Q). See Okeya and Sakurai (2001).
template <class B>
AffinePoint<B> LiftBeside(const Fp2<B>& a, const AffinePoint<B>& p,
                          const Fp2<B>& q, const Fp2<B>& difference) {
  return {q, (Square(p.x - q) * difference - BiquadraticTerm(a, p.x, q)) *
                 Invert(Twice(p.y))};
}

// Returns P and Q up to a common sign.
template <class B>
PointPair<B> LiftPair(const Fp2<B>& a, const XTriple<B>& x) {
  const AffinePoint<B> p = Lift(a, x[0]);
  return {p, LiftBeside(a, p, x[1], x[2])};
}

// Returns the sum of P and a point with x-coordinate `other` on the line of
// this slope.
template <class B, int kSlope>
AffinePoint<B> SumAlong(const Fp2<B>& a, const AffinePoint<B>& p,
                        const Fp2<B>& other, const Fp2<B, kSlope>& slope) {
  const Fp2<B> x = Reduce(Square(slope) - (a + p.x + other));
  return {x, Reduce(slope * (p.x - x) - p.y)};
}

template <class B>
Fp2<B> TangentSlope(const Fp2<B>& a, const AffinePoint<B>& p) {
  return (p.x * (Twice(p.x + a) + p.x) + Fp2<B>::One()) * Invert(Twice(p.y));
}

// Adds two points, which must have different x.
template <class B>
AffinePoint<B> Add(const Fp2<B>& a, const AffinePoint<B>& p,
                   const AffinePoint<B>& q) {
  return SumAlong(a, p, q.x, (q.y - p.y) * Invert(q.x - p.x));
}

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_ISOGENY_AFFINE_H_
