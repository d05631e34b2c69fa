// This file has ways to show that a public key's curve is supersingular. A
// random point decides for any curve; the others cost less, but need points of
// the key.
//
// The number of points lies in Hasse's interval, which ends at (p + 1)^2 and is
// 4p wide. So it is (p + 1)^2, and the curve is supersingular, if both share a
// divisor above 4p.

#ifndef ISOKEX_CORE_SIDH_LANES_SUPERSINGULARITY_H_
#define ISOKEX_CORE_SIDH_LANES_SUPERSINGULARITY_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "core/base/words.h"
#include "core/field/legendre.h"
#include "core/field/mask.h"
#include "core/field/roots.h"
#include "core/sidh/compression/basis3.h"
#include "core/sidh/compression/cyclotomic.h"
#include "core/sidh/compression/probes.h"
#include "core/sidh/compression/scalar.h"
#include "core/sidh/isogeny/affine.h"
#include "core/sidh/isogeny/points.h"

namespace isokex::sidh {

// A supersingular Montgomery curve outside the subfield has (p + 1)^2 points
// itself, not on its twist. So a random point of it must vanish times p + 1,
// which is cheaper to compute than p. `w` is a random non-square.
template <class B>
Mask<B> RefutedByRandomPointVartime(const AffineCurve<Fp2<B>>& curve,
                                    const Fp2<B>& w, Mask<B> wanted) {
  const Point<B> random =
      Elligator(curve.a, w, NeedsFlipVartime(curve.a, w, wanted));
  return wanted & ~IsZero(Triple(curve, ToOrderThree(curve, random)).z);
}

// A basis of the 3^e3-torsion, of which `p` is a point, gives the divisor
// 4 * 3^(2 e3). That is just short for p610, where a subgroup of order 8 must
// make it up.
template <class B>
Mask<B> ProvedByBasisOfThreeVartime(const Fp2<B>& a, const Point<B>& p,
                                    Mask<B> has_basis) {
  constexpr ScalarWords kTwos = Scalar<typename B::Prime, 2>::kOrder;
  constexpr ScalarWords kThrees = Scalar<typename B::Prime, 3>::kOrder;
  if (LessBit(kTwos, kThrees)) return has_basis;
  if (!LessBit(kTwos, MulWords(kThrees, 2))) return {};
  // The basis lies on the curve itself, not on its twist, and so do the points
  // with x = 1 and x = -1, both of order 4.
  const auto two = Twice(Fp2<B>::One());
  return IsSquareVartime(
      a - two, IsSquareVartime(a + two, IsOnCurveVartime(a, p, has_basis)));
}

// A basis (P, Q) of the 2^e2-torsion gives the divisor 4^e2, which is a few
// bits short. Tate pairings of a small order supply those.
//
// The curve has (p + 1)^2 - k 4^e2 points, for some k below 2^n. Its Frobenius
// map is -p + 2^e2 N, where N has degree k p and a trace of 0 modulo 2^e2. Let
// S and T be the multiples of P and Q of order 2^n, so that N T = a T + b S and
// k = a^2 modulo b and 2^n. The pairing of T with Q is 1 only if b = 0. Those
// of T with P and of S with Q are inverses only if 2a = 0. Then k = 0.
template <class B>
class PairingProof {
  using P = typename B::Prime;

  static constexpr int BitsOfK() {
    // k is below 4 * 3^e3 / 2^e2.
    return std::max(2, Scalar<P, 3>::kBits + 2 - P::kE2);
  }

 public:
  // The ladder below yields the square of a pairing, which loses one bit.
  static constexpr int kExponent = BitsOfK() + 1;
  static_assert(kExponent < P::kE2, "3^e3 is too far above 2^e2");

  // `low` has the multiples of P and Q of order 2^kExponent. The answer means
  // nothing unless P and Q are a basis, with Q above (0, 0).
  static Mask<B> Holds(const AffineCurve<Fp2<B>>& curve, const XTriple<B>& key,
                       const std::array<Point<B>, 2>& low) {
    const Fp2<B>& a = curve.a;
    const auto& [p, q, difference] = key;
    const Fp2<B> inverse = Invert(low[0].z * low[1].z);
    const Fp2<B> s = low[0].x * low[1].z * inverse;
    const Fp2<B> t = low[1].x * low[0].z * inverse;

    // These are products of two y-coordinates, of which only one takes a square
    // root.
    const Fp2<B> qq = CurveEquation(a, q), tt = CurveEquation(a, t);
    const Fp2<B> tq = SquareRoot(tt * qq);
    const Fp2<B> pq =
        OneHalf<B>() * (Square(p - q) * difference - BiquadraticTerm(a, p, q));
    const Fraction st = ProductOfYs(curve, s, t);

    const auto [of_tq, of_tp, of_sq] = TracesOfFinalExponentiation<B, 3>(
        {SquaredPairing(curve, t, q, {tq, Fp2<B>::One()}),
         SquaredPairing(curve, t, p, {tq * pq, qq}),
         SquaredPairing(curve, s, q, {tq * st.x, tt * st.z})},
        P::kE2 - kExponent);
    // The signs of the points are unknown, and traces ignore them.
    return IsZero(of_tq - Twice(Fp<B>::One())) & IsZero(of_tp - of_sq);
  }

 private:
  using Fraction = Point<B>;

  // Returns y(S) y(T), up to sign. Doubling multiplies y by a function of x,
  // and at order 4 the product is a function of x too.
  static Fraction ProductOfYs(const AffineCurve<Fp2<B>>& curve, const Fp2<B>& s,
                              const Fp2<B>& t) {
    std::array points = {Point<B>::FromAffine(s), Point<B>::FromAffine(t)};
    // This is the factor that y Z^2 gains, over both points.
    Fp2<B> growth = Fp2<B>::One();
    for (Point<B>& r : points) {
      for (int order = kExponent; order > 2; --order) {
        const auto [plus, minus] = TwoSquares(r.x + r.z, r.x - r.z);
        const auto [plus2, minus2] = TwoSquares(plus, minus);
        growth = growth * (Twice(r.x + r.z) * (r.x - r.z)) *
                 (plus2 + curve.a24 * (plus2 - minus2));
        r = DoubleFromSquares(curve, plus, minus);
      }
    }
    // T has come to x = 1 or -1, where y^2 = A + 2x = -(alpha - x)^2 / alpha
    // for the alpha = (x^2 - 1)^2 / 4y^2 that doubling the other point gives.
    const auto& [other, unit] = points;
    const Point<B> alpha = Double(curve, other);
    return {TimesI((alpha.x * unit.z - alpha.z * unit.x) * unit.z) *
                ((other.x + other.z) * (other.x - other.z)),
            Twice(alpha.x) * growth};
  }

  // Returns the squared pairing of a point of order 2^kExponent with another,
  // before the final exponentiation. The ladder ends at the identity and at the
  // other point, and the pairing is the quotient of the factors that their X
  // have picked up. This is known as cubical arithmetic.
  static Fp2<B> SquaredPairing(const AffineCurve<Fp2<B>>& curve,
                               const Fp2<B>& low, const Fp2<B>& other,
                               const Fraction& product_of_ys) {
    const auto& [top, bottom] = product_of_ys;
    Point<B> power = Point<B>::FromAffine(low);
    Point<B> sum = {
        Reduce(BiquadraticTerm(curve.a, low, other) * bottom + Twice(top)),
        Square(low - other) * bottom};
    for (int i = 0; i < kExponent; ++i) {
      const auto [first, second] = TwoProducts(
          power.x + power.z, sum.x - sum.z, power.x - power.z, sum.x + sum.z);
      sum = AddFromCrossProducts(first, second, other);
      power = Double(curve, power);
    }
    return sum.x * Conjugate(power.x);
  }
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_LANES_SUPERSINGULARITY_H_
