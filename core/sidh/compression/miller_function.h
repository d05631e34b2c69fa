// This file builds the Miller function of a point T of order ell^e, as the
// lines (ell = 2) or parabolas (ell = 3) through its multiples [ell^i]T.

#ifndef ISOKEX_CORE_SIDH_COMPRESSION_MILLER_FUNCTION_H_
#define ISOKEX_CORE_SIDH_COMPRESSION_MILLER_FUNCTION_H_

#include <array>
#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

#include "core/base/workspace.h"
#include "core/field/fp2.h"
#include "core/field/inverse.h"
#include "core/field/mask.h"
#include "core/sidh/isogeny/affine.h"

namespace isokex::sidh {

// A step is the function with divisor ell (T) + (-[ell]T) - (ell + 1)(O):
//   ell = 2:  c[1] x + c[0] - y
//   ell = 3:  x^2 + c[1] x + c[0] - c[2] y
template <class Coefficient, int kEll>
using MillerStep = std::array<Coefficient, kEll>;

// Coefficient is Fp2<B>, or a shorter type for a table over the subfield.
template <class B, int kEll, class Coefficient = Fp2<B>>
struct MillerFunction {
  MillerStep<Fp2<B>, kEll> first;
  std::span<const MillerStep<Coefficient, kEll>> middle;
  // At the multiple of order ell, the step is x + last[0], or the tangent as a
  // line above.
  MillerStep<Fp2<B>, 2> last;
  // In these lanes, the middle steps must be evaluated at (x, -i y) instead of
  // (x, y).
  Mask<B> twisted;
};

// Goes through the multiples of a point in Jacobian coordinates, x + A/3 = X /
// Z^2 and y = Y / Z^3, only for the slopes that lead to them. Each slope is a
// numerator over the next Z, so that one inversion serves the whole chain.
template <class B>
class SlopeChain {
 public:
  SlopeChain(const Fp2<B>& a, const AffinePoint<B>& p)
      : x_(Constant<B>({9}) * p.x + Constant<B>({3}) * a),
        y_(Constant<B>({27}) * p.y),
        z_(Constant2<B>(3)),
        w_(Constant<B>({27}) * (z_ - Square(a))) {}

  const Fp2<B>& z() const { return z_; }

  // Doubles the point, and leaves the tangent's slope in step[1]. It costs 4M +
  // 4S.
  void Advance(MillerStep<Fp2<B>, 2>& step) {
    step[1] = Reduce(DoubleInPlace().rise);
  }

  // Triples the point. Leaves the tangent's slope in step[1], and in step[2]
  // the slope from T to [2]T. It uses Meloni's addition of points with one Z.
  // It costs 11M + 7S.
  void Advance(MillerStep<Fp2<B>, 3>& step) {
    const Doubled old = DoubleInPlace();
    const auto run = x_ - old.x;
    const auto rise = y_ - old.y;
    const Fp2<B> run_squared = Square(run);
    const Fp2<B> old_x = old.x * run_squared;
    const Fp2<B> new_x = x_ * run_squared;
    x_ = Square(rise) - (old_x + new_x);
    y_ = rise * (old_x - x_) - old.y * (new_x - old_x);
    z_ = z_ * run;
    w_ = w_ * Square(run_squared);
    step[1] = old.rise * run;
    step[2] = Reduce(rise);
  }

 private:
  // This is the point before doubling, over the new Z.
  struct Doubled {
    Fp2<B> x;
    Fp2<B, 4> y;
    Fp2<B, 8> rise;
  };

  Doubled DoubleInPlace() {
    const Fp2<B> xx = Square(x_);
    const auto two_yy = Twice(Square(y_));
    const Doubled old = {Twice(x_) * two_yy, Twice(Square(two_yy)),
                         Twice(xx) + xx + w_};
    z_ = Twice(y_) * z_;
    w_ = Twice(old.y) * w_;
    x_ = Square(old.rise) - Twice(old.x);
    y_ = old.rise * (old.x - x_) - old.y;
    return old;
  }

  Fp2<B, 6> x_, y_;
  Fp2<B> z_;
  Fp2<B> w_;  // This is Z^4 times the short Weierstrass coefficient of x.
};

template <class B>
MillerStep<Fp2<B>, 2> LineThrough(const AffinePoint<B>& p,
                                  const Fp2<B>& slope) {
  return {Reduce(p.y - slope * p.x), slope};
}

// Completes a step from its slopes, and returns the next multiple.
template <class B>
AffinePoint<B> CompleteStep(const Fp2<B>& a, const AffinePoint<B>& p,
                            MillerStep<Fp2<B>, 2>& step) {
  step = LineThrough(p, step[1]);
  return SumAlong(a, p, p.x, step[1]);
}

// This step is the parabola of Eisentrager, Lauter and Montgomery (2003),
// section 6.
template <class B>
AffinePoint<B> CompleteStep(const Fp2<B>& a, const AffinePoint<B>& p,
                            MillerStep<Fp2<B>, 3>& step) {
  const Fp2<B> tangent = step[1], chord = step[2];
  const auto slopes = tangent + chord;
  const auto shift = tangent * slopes - p.x;
  step = {Reduce(slopes * p.y - p.x * shift), Reduce(shift - p.x),
          Reduce(slopes)};
  return SumAlong(a, p, Reduce(Square(tangent) - (a + Twice(p.x))), chord);
}

// Returns the functions of two points of order exactly kEll^e. The steps live
// in the workspace.
template <int kEll, class B>
std::array<MillerFunction<B, kEll>, 2> MillerFunctions(
    const Fp2<B>& a, const PointPair<B>& points, Workspace& workspace) {
  constexpr size_t kSteps = B::Prime::Exponent(kEll) - 1;
  const auto inverse = workspace.Take<Fp2<B>>(kSteps);
  const auto scratch = workspace.Take<Fp2<B>>(kSteps);
  std::array<MillerFunction<B, kEll>, 2> functions;
  for (size_t which = 0; which < 2; ++which) {
    const auto steps = workspace.Take<MillerStep<Fp2<B>, kEll>>(kSteps);
    AffinePoint<B> p = points[which];
    SlopeChain<B> chain(a, p);
    for (size_t i = 0; i < kSteps; ++i) {
      chain.Advance(steps[i]);
      inverse[i] = chain.z();
    }
    InvertAll(inverse, scratch);
    for (size_t i = 0; i < kSteps; ++i) {
      for (size_t c = 1; c < kEll; ++c) steps[i][c] = steps[i][c] * inverse[i];
      p = CompleteStep(a, p, steps[i]);
    }
    functions[which].first = steps[0];
    functions[which].middle = steps.subspan(1);
    functions[which].last =
        kEll == 2 ? MillerStep<Fp2<B>, 2>{Reduce(-p.x), Fp2<B>::One()}
                  : LineThrough(p, TangentSlope(a, p));
  }
  return functions;
}

// Holds the function of a fixed point whose multiples are all (x, y) or all (x,
// i y) with x and y in Fp; the point itself need not be. Its steps take half
// the space and about half the time. See Naehrig and Renes (2019), sections 5.3
// and 5.4.
template <class B, int kEll>
class SubfieldMillerTable {
 public:
  using Function = MillerFunction<B, kEll, typename B::Stored>;

  explicit SubfieldMillerTable(const MillerFunction<B, kEll>& source)
      : first_(source.first),
        last_(source.last),
        twisted_(IsZero(source.middle[0].back().re)) {
    for (const auto& from : source.middle) {
      auto& to = middle_.emplace_back();
      for (size_t c = 0; c < kEll; ++c) {
        // A twisted line is i times a real one; a twisted parabola has only an
        // imaginary coefficient of y.
        const Fp<B> real = !twisted_.Any() || (kEll == 3 && c < 2) ? from[c].re
                           : kEll == 2 ? from[c].im
                                       : Reduce(-from[c].im);
        to[c] = real.Extract(0);
      }
    }
  }

  Function function() const { return {first_, middle_, last_, twisted_}; }

 private:
  MillerStep<Fp2<B>, kEll> first_;
  std::vector<MillerStep<typename B::Stored, kEll>> middle_;
  MillerStep<Fp2<B>, 2> last_;
  Mask<B> twisted_;
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_COMPRESSION_MILLER_FUNCTION_H_
