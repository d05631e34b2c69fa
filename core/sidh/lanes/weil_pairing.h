// This file computes Weil pairings from x-coordinates alone, with no inversion,
// square root or final exponentiation. That makes one of small order cheap.
//
// The signs of the points S and T are unknown, so w = y(S) y(T) stays a symbol,
// of which only the square is known. Miller's functions give h = f_S(T) f_T(-S)
// as a + b w, and the square of the pairing is h(w) / h(-w), times -1 for an
// odd order. Factors without w cancel, which removes all vertical lines. The
// trace of that quotient does not depend on the sign of w.

#ifndef ISOKEX_CORE_SIDH_LANES_WEIL_PAIRING_H_
#define ISOKEX_CORE_SIDH_LANES_WEIL_PAIRING_H_

#include <span>
#include <utility>

#include "core/field/fp2.h"
#include "core/field/two_products.h"
#include "core/sidh/isogeny/points.h"

namespace isokex::sidh {

// Goes through the multiples of one point, and evaluates the lines through them
// at a second point. The curve is y^2 = x^3 + a4 x + a6. Each step rescales the
// curve and both points in place of dividing (Meloni, 2007).
template <class B>
class MillerLines {
 public:
  // Its value is plain + of_w w.
  struct Line {
    Fp2<B, 6> plain;
    Fp2<B> of_w;
  };

  // The points have the x-coordinates `own` and `other` on a curve with this
  // a4, and the first has y^2 = `twist`. Twisting the curve by that number
  // gives the first a known y, and the second one of `y_over_w` times w.
  MillerLines(const Fp2<B, 8>& a4, const Fp2<B, 8>& own, const Fp2<B, 8>& other,
              const Fp2<B>& twist, const Fp2<B>& y_over_w)
      : x_(own * twist),
        y_(Square(twist)),
        a4_(a4 * y_),
        other_x_(other * twist),
        other_y_(y_over_w) {}

  // Returns the tangent at the current multiple. It costs 2M + 2S.
  Line Tangent() {
    const auto [xx, yy] = TwoSquares(x_, y_);
    two_yy_ = Twice(yy);
    slope_ = Twice(xx) + xx + a4_;
    const auto [rise, of_w] =
        TwoProducts(slope_, other_x_ - x_, Twice(y_), other_y_);
    return {rise + two_yy_, of_w};
  }

  // Doubles the multiple whose tangent this is. It costs 5M + 2S.
  void DoubleAlong(const Line& tangent) {
    const auto scale = Twice(two_yy_);
    const auto [four_yyyy, slope2] = TwoSquares(two_yy_, slope_);
    const auto [x, other_x] = TwoProducts(x_, scale, other_x_, scale);
    last_x_ = x;
    last_y_ = Twice(four_yyyy);
    other_x_ = other_x;
    x_ = slope2 - Twice(x);
    const auto [a4, other_y] =
        TwoProducts(Twice(last_y_), a4_, tangent.of_w, scale);
    a4_ = a4;
    other_y_ = other_y;
    y_ = slope_ * (x - x_) - last_y_;
  }

  // Adds the multiple from before the doubling, and returns the chord through
  // both. It costs 9M + 3S.
  Line AddLast() {
    const auto run = x_ - last_x_;
    const auto slope = y_ - last_y_;
    const auto [run2, slope2] = TwoSquares(run, slope);
    const auto [last_x, x] = TwoProducts(last_x_, run2, x_, run2);
    const auto [other_x, run3] = TwoProducts(other_x_, run2, run, run2);
    const auto [last_y, other_y] = TwoProducts(last_y_, run3, other_y_, run3);
    a4_ = a4_ * Square(run2);
    other_x_ = other_x;
    other_y_ = other_y;
    x_ = slope2 - (last_x + x);
    const auto [drop, rise] =
        TwoProducts(slope, last_x - x_, slope, other_x - last_x);
    y_ = drop - last_y;
    return {rise + last_y, other_y};
  }

 private:
  Fp2<B, 6> x_, y_;
  Fp2<B> a4_, other_x_, other_y_;
  // One step leaves these for the next.
  Fp2<B, 4> two_yy_, last_y_;
  Fp2<B, 8> slope_;
  Fp2<B> last_x_;
};

// Returns g^2 + g^-2 as a fraction, where g is the Weil pairing of two
// independent points of order ell^exponent on the curve with this A. It costs
// about 30M for each doubling, or 63M for each tripling.
template <class B>
[[gnu::noinline]] XPoint<Fp2<B, 8>> WeilTrace(const Fp2<B>& a,
                                              const Point<B>& s,
                                              const Point<B>& t, int ell,
                                              int exponent) {
  // The short Weierstrass form has x + A/3, here times 3 Z(S) Z(T).
  const auto thrice = [](const Fp2<B>& value) { return Twice(value) + value; };
  const Fp2<B> zz = s.z * t.z, third = a * zz, one = Square(thrice(zz));
  const auto of_s = thrice(s.x * t.z), of_t = thrice(t.x * s.z);
  const auto y_squared = [&](const Fp2<B, 6>& x) {
    return x * (x * (x + thrice(third)) + one);
  };
  const Fp2<B> ss = y_squared(of_s), tt = y_squared(of_t), ww = ss * tt;
  const auto a4 = one - thrice(Square(third));
  MillerLines<B> chains[] = {{a4, of_s + third, of_t + third, ss, ss},
                             {a4, of_t + third, of_s + third, tt, Reduce(-tt)}};

  struct {
    Fp2<B, 6> plain, of_w;
  } h;
  bool is_one = true;
  const auto absorb = [&](const typename MillerLines<B>::Line& line) {
    if (std::exchange(is_one, false)) {
      h = {line.plain, line.of_w};
      return;
    }
    const auto [plain, of_ww] =
        TwoProducts(h.plain, line.plain, h.of_w, line.of_w);
    const auto [mixed, known] =
        TwoProducts(h.plain + h.of_w, line.plain + line.of_w, of_ww, ww);
    h = {plain + known, mixed - (plain + of_ww)};
  };
  for (int left = exponent;; --left) {
    // The last line of an even order is vertical.
    for (MillerLines<B>& chain :
         std::span(chains, ell == 2 && left == 1 ? 0 : 2)) {
      const auto tangent = chain.Tangent();
      absorb(tangent);
      if (left == (ell == 2 ? 2 : 1)) continue;
      chain.DoubleAlong(tangent);
      if (ell == 3) absorb(chain.AddLast());
    }
    const auto [even, of_ww] = TwoSquares(h.plain, h.of_w);
    const Fp2<B> odd = of_ww * ww;
    if (left == 1)
      return {Twice(even + odd), ell == 2 ? even - odd : odd - even};
    if (ell == 2) {
      h = {even + odd, Twice(h.plain) * h.of_w};
    } else {
      const auto [plain, of_w] =
          TwoProducts(h.plain, even + thrice(odd), h.of_w, thrice(even) + odd);
      h = {plain, of_w};
    }
  }
}

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_LANES_WEIL_PAIRING_H_
