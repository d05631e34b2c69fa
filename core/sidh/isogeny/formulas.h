// This file has the isogenies of degree 2, 3 and 4 between Montgomery curves,
// each made from a generator of its kernel. Calling one maps a point.

#ifndef ISOKEX_CORE_SIDH_ISOGENY_FORMULAS_H_
#define ISOKEX_CORE_SIDH_ISOGENY_FORMULAS_H_

#include "core/field/fp2.h"
#include "core/field/two_products.h"
#include "core/sidh/isogeny/points.h"

namespace isokex::sidh {

// The kernel is not (0, 0). See Renes (2018), Proposition 2. It costs 4M a
// point.
template <class B>
class TwoIsogeny {
 public:
  explicit TwoIsogeny(const Point<B>& kernel) : kernel_(kernel) {}
  // Makes the same isogeny on another back end.
  template <class Other>
  TwoIsogeny(const TwoIsogeny<Other>& other, const auto& convert)
      : kernel_{convert(other.kernel_.x), convert(other.kernel_.z)} {}

  // The codomain has A = 2 - 4 x^2.
  Curve<B> Codomain() const { return {-Square(kernel_.x), Square(kernel_.z)}; }

  Point<B> operator()(const Point<B>& p) const {
    const Fp2<B> first = (kernel_.x + kernel_.z) * (p.x - p.z);
    const Fp2<B> second = (kernel_.x - kernel_.z) * (p.x + p.z);
    return {p.x * (first + second), p.z * (first - second)};
  }

 private:
  template <class>
  friend class TwoIsogeny;

  Point<B> kernel_;
};

// The formulas are from Costello and Hisil (2017), appendix A.
template <class B>
class ThreeIsogeny {
 public:
  static constexpr int kDegree = 3;
  // These count products and squares, for choosing a strategy.
  static constexpr int kMapCost[] = {4, 2};
  static constexpr int kCodomainCost[] = {4, 2};
  static constexpr int kMultiplyCost[] = {7, 5};

  template <class AnyCurve>
  static Point<B> Multiply(const AnyCurve& curve, const Point<B>& p,
                           int count) {
    return TimesPower<3>(curve, p, count);
  }

  explicit ThreeIsogeny(const Point<B>& kernel)
      : plus_(kernel.x + kernel.z), minus_(kernel.x - kernel.z) {}

  // The codomain has A - 2 = (1 + x)(1 - 3x)^3 / 4x.
  Curve<B> Codomain(const Point<B>& kernel) const {
    const auto base = Twice(minus_) + plus_;
    const auto [base2, sixteen_zz] = TwoSquares(base, Twice(Twice(kernel.z)));
    const auto [rest, xz] = TwoProducts(-plus_, base, kernel.x, kernel.z);
    const auto [a24, c24] = TwoProducts(base2, rest, sixteen_zz, xz);
    return {a24, c24};
  }

  Point<B> operator()(const Point<B>& p) const {
    const auto [first, second] =
        TwoProducts(plus_, p.x - p.z, minus_, p.x + p.z);
    const auto [top, bottom] = TwoSquares(first + second, first - second);
    return TwoProducts<XPoint>(p.x, top, p.z, bottom);
  }

 private:
  Fp2<B, 4> plus_;
  Fp2<B, 4> minus_;
};

// Twice the kernel's generator is not (0, 0). See Costello and Hisil, appendix
// A.
template <class B>
class FourIsogeny {
 public:
  static constexpr int kDegree = 4;
  static constexpr int kMapCost[] = {6, 2};
  static constexpr int kCodomainCost[] = {0, 3};
  static constexpr int kMultiplyCost[] = {8, 4};

  template <class AnyCurve>
  static Point<B> Multiply(const AnyCurve& curve, const Point<B>& p,
                           int count) {
    return TimesPower<2>(curve, p, 2 * count);
  }

  explicit FourIsogeny(const Point<B>& kernel)
      : plus_(kernel.x + kernel.z),
        minus_(kernel.x - kernel.z),
        four_zz_(Square(Twice(kernel.z))) {}
  // Makes the same isogeny on another back end.
  template <class Other>
  FourIsogeny(const FourIsogeny<Other>& other, const auto& convert)
      : plus_(convert(other.plus_)),
        minus_(convert(other.minus_)),
        four_zz_(convert(other.four_zz_)) {}

  // The codomain has A = 4 x^4 - 2.
  Curve<B> Codomain(const Point<B>& kernel) const {
    const auto [x4, z4] = TwoSquares(Square(Twice(kernel.x)), four_zz_);
    return {x4 - z4, z4};
  }

  Point<B> operator()(const Point<B>& p) const {
    const auto plus = p.x + p.z;
    const auto minus = p.x - p.z;
    const auto [first, second] = TwoProducts(plus_, minus, minus_, plus);
    const Fp2<B> both = plus * minus;
    const auto [top, bottom] = TwoSquares(first + second, first - second);
    const Fp2<B> shift = four_zz_ * both;
    return TwoProducts<XPoint>(top, top + shift, bottom, bottom - shift);
  }

 private:
  template <class>
  friend class FourIsogeny;

  Fp2<B, 4> plus_;
  Fp2<B, 4> minus_;
  Fp2<B> four_zz_;
};

// This is the 4-isogeny whose kernel has x = 1, above (0, 0). Only the 2016
// parameters take it, as their first step. See De Feo, Jao and Plut (2014),
// equations 18 to 21. It costs 3M + 2S a point.
template <class B>
class FourIsogenyAboveOrigin {
 public:
  explicit FourIsogenyAboveOrigin(const AffineCurve<Fp2<B>>& domain)
      : a24_(domain.a24) {}

  // A - 2 becomes 16 / (A - 2).
  Curve<B> Codomain() const { return {Fp2<B>::One(), a24_}; }

  Point<B> operator()(const Point<B>& p) const {
    const Fp2<B> plus = Square(p.x + p.z);
    const Fp2<B> minus = Square(p.x - p.z);
    const Fp2<B> term = a24_ * (minus - plus);
    return {plus * (plus - term), minus * term};
  }

 private:
  Fp2<B> a24_;
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_ISOGENY_FORMULAS_H_
