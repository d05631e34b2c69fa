// This file computes reduced Tate pairings of order ell^e, four at a time and
// in constant time.

#ifndef ISOKEX_CORE_SIDH_COMPRESSION_PAIRING_H_
#define ISOKEX_CORE_SIDH_COMPRESSION_PAIRING_H_

#include <array>
#include <cstddef>

#include "core/field/fp2.h"
#include "core/sidh/compression/cyclotomic.h"
#include "core/sidh/compression/miller_function.h"
#include "core/sidh/isogeny/affine.h"

namespace isokex::sidh {

// These are g^a0, g^b0, g^a1 and g^b1, where P = a0 U + b0 V, Q = a1 U + b1 V,
// and g is the pairing of U and V.
template <class B>
using PairingValues = std::array<Unitary<B>, 4>;

// Loads a coefficient of a Miller function, from whichever form it is stored
// in.
template <class B>
const Fp2<B>& LoadCoefficient(const Fp2<B>& coefficient) {
  return coefficient;  // NOLINT(bugprone-return-const-ref-from-parameter)
}
template <class B>
Fp<B> LoadCoefficient(const typename B::Stored& coefficient) {
  return Fp<B>::Broadcast(coefficient);
}

template <class B, class Coefficient>
auto StepValue(const MillerStep<Coefficient, 2>& step, const AffinePoint<B>& at,
               const Fp2<B>& /*xx*/) {
  return LoadCoefficient<B>(step[1]) * at.x + LoadCoefficient<B>(step[0]) -
         at.y;
}

template <class B, class Coefficient>
auto StepValue(const MillerStep<Coefficient, 3>& step, const AffinePoint<B>& at,
               const Fp2<B>& xx) {
  return xx + LoadCoefficient<B>(step[1]) * at.x + LoadCoefficient<B>(step[0]) -
         LoadCoefficient<B>(step[2]) * at.y;
}

// Runs Miller's loop, without its vertical lines. The step at T times the step
// at -T is v(T)^ell v([ell]T), so dividing by every other step, taken at -R,
// cancels them all. To divide is to multiply by the conjugate, as the final
// exponentiation removes the norm.
template <class B, int kEll, class Coefficient>
Fp2<B> MillerLoop(const MillerFunction<B, kEll, Coefficient>& function,
                  const AffinePoint<B>& r) {
  const Fp2<B> xx = Square(r.x);
  Fp2<B> f = Reduce(StepValue(function.first, r, xx));
  const auto absorb = [&f](bool divide, const auto& value) {
    const Fp2<B> power = kEll == 2 ? Square(f) : Square(f) * f;
    f = divide ? power * Conjugate(value) : power * value;
  };

  const AffinePoint<B> plain = {
      r.x, Select(function.twisted, Reduce(-TimesI(r.y)), r.y)};
  const PointPair<B> at = {plain, -plain};
  bool divide = true;
  for (const auto& step : function.middle) {
    absorb(divide, StepValue(step, at[divide], xx));
    divide = !divide;
  }
  if constexpr (kEll == 2) {
    absorb(divide, r.x + function.last[0]);
  } else {
    absorb(divide, StepValue(function.last, divide ? -r : r, xx));
  }
  return f;
}

// Returns the four values, from the Miller functions of P and Q. U and V may
// keep their cofactor, which only changes g (Zanon, Simplicio, Pereira,
// Doliskani and Barreto, 2018).
template <class B, int kEll, class Coefficient>
PairingValues<B> PairWithBasis(
    const std::array<MillerFunction<B, kEll, Coefficient>, 2>& points,
    const PointPair<B>& basis) {
  const AffinePoint<B> minus_u = -basis[0];
  return FinalExponentiation<kEll>(std::array{
      MillerLoop(points[0], basis[1]), MillerLoop(points[0], minus_u),
      MillerLoop(points[1], basis[1]), MillerLoop(points[1], minus_u)});
}

// Returns the same, from the Miller functions of U and V, of which neither P
// nor Q may be a multiple.
template <class B, int kEll, class Coefficient>
PairingValues<B> PairWithPoints(
    const std::array<MillerFunction<B, kEll, Coefficient>, 2>& basis,
    const PointPair<B>& points) {
  return FinalExponentiation<kEll>(std::array{
      MillerLoop(basis[1], -points[0]), MillerLoop(basis[0], points[0]),
      MillerLoop(basis[1], -points[1]), MillerLoop(basis[0], points[1])});
}

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_COMPRESSION_PAIRING_H_
