// This file multiplies points by scalars in constant time, on x-coordinates
// alone.

#ifndef ISOKEX_CORE_CURVE_LADDER_H_
#define ISOKEX_CORE_CURVE_LADDER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <type_traits>

#include "core/base/words.h"
#include "core/curve/montgomery.h"
#include "core/field/mask.h"
#include "core/field/two_products.h"

namespace isokex {

template <size_t kLanes, size_t N>
LaneMask<kLanes> BitOf(const std::array<Words<N>, kLanes>& scalars,
                       int position) {
  return LaneMask<kLanes>::From(
      [&](int lane) { return BitsAt(scalars[lane], position, 1); });
}

// This is the state of the right-to-left ladder of Faz-Hernandez, Lopez,
// Ochoa-Jimenez and Rodriguez-Henriquez (2018), after the lowest i bits of k.
template <class F>
struct Ladder {
  XPoint<F> power;       // This is [2^i]Q.
  XPoint<F> sum;         // This is P + [k mod 2^i]Q.
  XPoint<F> difference;  // This is the sum minus the power.
};

// Runs their Algorithm 2 over bits `from` up to `to`. It costs 7M + 4S a bit.
template <class F, size_t kLanes, size_t N>
XPoint<F> FinishLadder(const AffineCurve<F>& curve, Ladder<F> ladder,
                       const std::array<Words<N>, kLanes>& k, int from,
                       int to) {
  auto& [power, sum, difference] = ladder;
  LaneMask<kLanes> swapped;
  for (int i = from; i < to; ++i) {
    // A bit of 1 adds the power to the sum, and a 0 adds it to the difference.
    const LaneMask<kLanes> zero = ~BitOf(k, i);
    SwapIf(zero ^ swapped, sum, difference);
    swapped = zero;
    const auto plus = power.x + power.z;
    const auto minus = power.x - power.z;
    const auto [first, second] =
        TwoProducts(plus, sum.x - sum.z, minus, sum.x + sum.z);
    const auto [plus2, minus2] = TwoSquares(plus, minus);
    // Each result is built in its place, since assigning it would copy it.
    new (&sum) XPoint<F>(AddFromCrossProducts(first, second, difference));
    new (&power) XPoint<F>(DoubleFromSquares(curve, plus2, minus2));
  }
  SwapIf(swapped, sum, difference);
  return sum;
}

// Returns P + [k]Q, from P, P - Q and the powers [kEll^i]Q, which must reach
// the order of Q. It costs 4M + 2S a bit for 2. For 3 it takes twice that a
// digit, which is still less than the doublings that ThreePointLadder would
// need.
template <int kEll, class F, size_t kLanes, size_t N>
XPoint<F> LadderOverPowers(std::span<const XPoint<F>> powers, XPoint<F> sum,
                           XPoint<F> difference,
                           std::array<Words<N>, kLanes> k) {
  LaneMask<kLanes> swapped;
  for (size_t i = 0; i < powers.size(); ++i) {
    const auto plus = powers[i].x + powers[i].z;
    const auto minus = powers[i].x - powers[i].z;
    const auto beyond = [&](const XPoint<F>& near, const XPoint<F>& far) {
      const auto [first, second] =
          TwoProducts(plus, near.x - near.z, minus, near.x + near.z);
      return AddFromCrossProducts(first, second, far);
    };
    std::array<uint64_t, kLanes> digits;
    for (size_t lane = 0; lane < kLanes; ++lane)
      digits[lane] = kEll == 2 ? BitsAt(k[lane], i, 1) : DivideByThree(k[lane]);
    const auto digit_is = [&](uint64_t value) {
      return LaneMask<kLanes>::Where(digits, value);
    };
    // The two points are one power apart, and must end kEll powers apart. The
    // sum moves as many times as the digit says, and the difference the rest.
    SwapIf(digit_is(0) ^ swapped, sum, difference);
    if constexpr (kEll == 2) {
      sum = beyond(sum, difference);
    } else {
      XPoint<F> moved = beyond(sum, difference);
      SwapIf(digit_is(1), moved, difference);
      sum = beyond(moved, sum);
    }
    swapped = ~digit_is(kEll - 1);
  }
  SwapIf(swapped, sum, difference);
  return sum;
}

// Returns [k]P and [k + 1]P by Montgomery's ladder, for a P other than (0, 0)
// that is given as a point or as its affine x. It costs 6M + 4S a bit, and 1M
// more for each of the curve and the point that is projective. The results are
// unfinished if go_on(bit) fails.
template <template <class> class AnyCurve, class F, class Base, size_t kLanes,
          size_t N, class GoOn = decltype([](int /*bit*/) { return true; })>
std::array<XPoint<F>, 2> NeighbouringMultiples(
    const AnyCurve<F>& curve, const Base& p,
    const std::array<Words<N>, kLanes>& k, int bits, GoOn go_on = {}) {
  XPoint<F> low, high = {F::One(), F::Zero()};
  if constexpr (std::is_same_v<Base, F>) {
    low = XPoint<F>::FromAffine(p);
  } else {
    low = p;
  }
  // Whichever the top bit, one point is P and the other a double.
  LaneMask<kLanes> swapped = BitOf(k, bits - 1);
  const XPoint<F> first = Double(curve, Select(swapped, low, high));
  high = low;
  low = first;
  for (int i = bits - 2; i >= 0 && go_on(i); --i) {
    const LaneMask<kLanes> bit = BitOf(k, i);
    SwapIf(bit ^ swapped, low, high);
    swapped = bit;
    const auto plus = low.x + low.z;
    const auto minus = low.x - low.z;
    const auto [first, second] =
        TwoProducts(plus, high.x - high.z, minus, high.x + high.z);
    const auto [plus2, minus2] = TwoSquares(plus, minus);
    // Each result is built in its place, since assigning it would copy it.
    new (&high) XPoint<F>(AddFromCrossProducts(first, second, p));
    new (&low) XPoint<F>(DoubleFromSquares(curve, plus2, minus2));
  }
  SwapIf(swapped, low, high);
  return {low, high};
}

// Returns only [k]P.
template <class... Arguments>
auto MontgomeryLadder(const Arguments&... arguments) {
  return NeighbouringMultiples(arguments...)[0];
}

// Returns P + [k]Q, for a Q of order above 2 and a P that is no multiple of it
// by k or -k. It takes Montgomery's ladder, which saves 1M a bit on
// FinishLadder. As with Okeya and Sakurai (2001), x([k + 1]Q) then gives the
// product y(Q) y([k]Q), and x(P - Q) gives y(P) y(Q).
template <class F, size_t kLanes, size_t N>
XPoint<F> ThreePointLadder(const AffineCurve<F>& curve,
                           const AffineTriple<F>& basis,
                           const std::array<Words<N>, kLanes>& k, int bits) {
  const auto p = XPoint<F>::FromAffine(basis[0]);
  const auto q = XPoint<F>::FromAffine(basis[1]);
  const auto [r, next] = NeighbouringMultiples(curve, q.x, k, bits);
  const XPoint<F> pq = MeanOfSumAndDifference(curve.a, p, q);
  const XPoint<F> qr = MeanOfSumAndDifference(curve.a, q, r);
  const XPoint<F> pr = MeanOfSumAndDifference(curve.a, p, r);
  const F four_ys = (basis[2] * pq.z - pq.x) * (qr.x * next.z - qr.z * next.x);
  const F scale = Twice(CurveEquation(curve.a, q.x)) * next.z;
  // Both coordinates vanish where [k]Q = -Q.
  return Select(IsZero(next.z), XPoint<F>::FromAffine(basis[2]),
                XPoint<F>{Reduce(pr.x * scale - four_ys), pr.z * scale});
}

}  // namespace isokex

#endif  // ISOKEX_CORE_CURVE_LADDER_H_
