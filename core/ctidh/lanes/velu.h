// This file computes an isogeny of odd prime degree ell, from a generator K of
// its kernel. The degree is secret: the computation has the shape of its batch,
// and masks leave out the points that this degree does not have.
//
// It works on the Edwards curve a x^2 + y^2 = 1 + d x^2 y^2 with (a : d) =
// (A + 2 : A - 2), where a point has y = (X - Z) / (X + Z). All follows from
// h(t), the product of t - y([i]K) over half the kernel:
//
//   a and d gain the factors h(infinity)^8 and h(0)^8 after their ell-th power
//   (Meyer and Reith, 2018);
//   a point's X and Z gain h(-y)^2 and h(y)^2 (Costello and Hisil, 2017).
//
// Most factors of h come in pairs, from a giant step plus and minus a baby step
// (Bernstein, De Feo, Leroux and Smith, 2020). The product over the baby steps
// is a polynomial in the giant step's y, so each giant step costs one
// evaluation. Those pairs cover the odd multiples of K from 1 up. The rest are,
// up to sign, the even multiples from 2 up.

#ifndef ISOKEX_CORE_CTIDH_LANES_VELU_H_
#define ISOKEX_CORE_CTIDH_LANES_VELU_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <new>
#include <optional>
#include <span>

#include "core/base/workspace.h"
#include "core/ctidh/lanes/polynomials.h"
#include "core/ctidh/plan.h"
#include "core/ctidh/schedule.h"
#include "core/curve/montgomery.h"
#include "core/field/fp.h"
#include "core/field/product_sum.h"

namespace isokex::ctidh {

template <class B>
using Point = XPoint<Fp<B>>;
template <class B>
using Curve = ProjectiveCurve<Fp<B>>;

// Goes through points at equal distances, each from the two before it. It costs
// 4M + 2S a point.
template <class B>
class Progression {
 public:
  // Starts the sequence P, [3]P, [5]P and so on.
  static Progression OddMultiples(const Point<B>& p, const Point<B>& twice) {
    return {p, p, twice};
  }
  // Starts the sequence [2]P, [3]P, [4]P and so on.
  static Progression LaterMultiples(const Point<B>& p, const Point<B>& twice) {
    return {p, twice, p};
  }

  const Point<B>& point() const { return points_[now_]; }
  // The point's y is top / bottom.
  const Fp<B, 4>& top() const { return top_; }
  const Fp<B, 4>& bottom() const { return bottom_; }

  void Advance() {
    // Each is built in a place that is free, since assigning would copy it.
    const size_t next = (now_ + 1) % 3;
    new (&points_[next]) Point<B>(AddFromCrossProducts(
        step_bottom_ * top_, step_top_ * bottom_, points_[(now_ + 2) % 3]));
    now_ = next;
    new (&top_) Fp<B, 4>(point().x - point().z);
    new (&bottom_) Fp<B, 4>(point().x + point().z);
  }

 private:
  Progression(const Point<B>& before, const Point<B>& first,
              const Point<B>& step)
      : step_top_(step.x - step.z),
        step_bottom_(step.x + step.z),
        top_(first.x - first.z),
        bottom_(first.x + first.z) {
    points_[0] = first;
    points_[2] = before;
  }

  Fp<B, 4> step_top_, step_bottom_, top_, bottom_;
  std::array<Point<B>, 3> points_;
  size_t now_ = 0;
};

// One object serves all the isogenies of an action, and owns their memory.
template <class B>
class Velu {
 public:
  using Counts = PerLane<B, uint64_t>;

  Velu(Workspace& workspace, size_t most_points)
      : all_images_(workspace.Take<Image>(most_points)),
        curve_(workspace.Take<Values>(1)[0]),
        scratch_(workspace.Take<Fp<B>>(2 * kMaxBabySteps + 1).data()) {}

  // Replaces the curve and the points by their images, in the `wanted` lanes.
  void Apply(const BatchPlan& batch, const Counts& degree,
             const Point<B>& kernel, Mask<B> wanted, Curve<B>& curve,
             std::span<Point<B>> points) {
    Start(batch.shape, degree, points);
    if (shape_.babies == 0) {
      TakeSingles(curve, kernel);
    } else {
      const Point<B> twice = Double(curve, kernel);
      TakeBabySteps(curve, Progression<B>::OddMultiples(kernel, twice));
      const Point<B> giant = TakeSingles(curve, twice);
      TakeGiantSteps(Progression<B>::OddMultiples(giant, Double(curve, giant)));
    }
    for (size_t i = 0; i < points.size(); ++i) {
      Point<B> image = {points[i].x * Square(images_[i].first),
                        points[i].z * Square(images_[i].second)};
      SwapIf(wanted, image, points[i]);
    }
    const int bits = std::bit_width(batch.degrees.back());
    const Fp<B> a = Raised(curve.a24 + curve.c24, degree, bits, curve_.first);
    const Fp<B> d = Raised(curve.a24, degree, bits, curve_.second);
    Curve<B> codomain = {d, Reduce(a - d)};
    SwapIf(wanted, codomain.a24, curve.a24);
    SwapIf(wanted, codomain.c24, curve.c24);
  }

 private:
  static_assert(kMaxBabySteps < kMaxProductTerms);

  // These lanes take a factor. There is no mask if all are known to.
  using Takers = std::optional<Mask<B>>;

  // These are two values of h, up to a common factor: h(infinity) and h(0) for
  // the curve, and h(-y) and h(y) for a point.
  struct Values {
    template <int kBound>
    void Gain(const Takers& takers, const Fp<B, kBound>& one,
              const Fp<B, kBound>& other) {
      Fp<B> new_first = first * one, new_second = second * other;
      if (takers) {
        SwapIf(*takers, new_first, first);
        SwapIf(*takers, new_second, second);
      } else {
        first = new_first;
        second = new_second;
      }
    }

    Fp<B> first, second;
    // This is the product over the baby steps. The curve has two of half the
    // length, whose variable is y^2.
    std::array<Fp<B>, 4 * kMaxBabySteps> polynomial;
  };

  // These values belong to a point whose y is top / bottom.
  struct Image : Values {
    Fp<B, 4> top, bottom;
    Fp<B> top_top, top_bottom, bottom_bottom;
  };

  static Takers TakersOf(int index, int sure, const Counts& counts) {
    if (index < sure) return std::nullopt;
    return Mask<B>::From(
        [&](int lane) { return IsBelowBit(index, counts[lane]); });
  }

  void Start(const IsogenyShape& shape, const Counts& degree,
             std::span<const Point<B>> points) {
    shape_ = shape;
    const uint64_t stride = 2 * static_cast<uint64_t>(shape.babies);
    for (int lane = 0; lane < B::kLanes; ++lane) {
      const uint64_t half = degree[lane] >> 1;
      giants_[lane] = 0;
      for (int i = 1; i <= shape.giants; ++i)
        giants_[lane] += IsBelowBit(i * stride, half + 1);
      singles_[lane] = half - giants_[lane] * stride;
    }
    curve_.first = curve_.second = Fp<B>::One();
    images_ = all_images_.first(points.size());
    for (size_t i = 0; i < points.size(); ++i) {
      images_[i].first = images_[i].second = curve_.first;
      images_[i].top = points[i].x - points[i].z;
      images_[i].bottom = points[i].x + points[i].z;
    }
  }

  // Takes the first multiples of P. Returns [babies]P, if there are babies.
  Point<B> TakeSingles(const Curve<B>& curve, const Point<B>& p) {
    const auto take = [&](int index, const Fp<B, 4>& y, const Fp<B, 4>& z) {
      if (index >= shape_.singles) return;
      const Takers takers = TakersOf(index, shape_.sure_singles, singles_);
      curve_.Gain(takers, z, y);
      for (Image& image : images_) {
        const Fp<B> own = image.top * z, other = image.bottom * y;
        image.Gain(takers, own + other, own - other);
      }
    };
    take(0, p.x - p.z, p.x + p.z);
    Point<B> wanted = p;
    const int count = std::max(shape_.singles, shape_.babies);
    if (count == 1) return wanted;
    auto multiples = Progression<B>::LaterMultiples(p, Double(curve, p));
    for (int index = 1; index < count; ++index) {
      if (index > 1) multiples.Advance();
      take(index, multiples.top(), multiples.bottom());
      if (index + 1 == shape_.babies) wanted = multiples.point();
    }
    return wanted;
  }

  // With u and v the squares of two points' y, their sum and difference have as
  // their y the roots t of
  //   (g + d (v - 1) u) t^2 - 2 (a - d) y y' t + (a (v - 1) + g u),
  // where g = a - d v.
  void TakeBabySteps(const Curve<B>& curve, Progression<B> babies) {
    for (Image& image : images_) {
      image.top_top = Square(image.top);
      image.top_bottom = image.top * image.bottom;
      image.bottom_bottom = Square(image.bottom);
    }
    const auto a = curve.a24 + curve.c24;
    Fp<B>*const leading = curve_.polynomial.data(), *const constant =
                                                        leading +
                                                        2 * kMaxBabySteps;
    for (int j = 0; j < shape_.babies; ++j) {
      if (j > 0) babies.Advance();
      const Fp<B> yy = Square(babies.top()), zz = Square(babies.bottom());
      const auto gap = yy - zz;
      const Fp<B> a_gap = a * gap, d_gap = curve.a24 * gap;
      const Fp<B> g =
          ProductSum<B>().Add(curve.c24, zz).Add(curve.a24, zz - yy).Total();
      const auto middle = Twice(curve.c24 * (babies.top() * babies.bottom()));
      leading[2 * j] = constant[2 * j + 1] = g;
      leading[2 * j + 1] = d_gap;
      constant[2 * j] = a_gap;
      for (Image& image : images_) {
        Fp<B>* factor = &image.polynomial[3 * j];
        new (&factor[0]) Fp<B>(ProductSum<B>()
                                   .Add(image.top_top, g)
                                   .Add(image.bottom_bottom, a_gap)
                                   .Total());
        new (&factor[1]) Fp<B>(image.top_bottom * middle);
        new (&factor[2]) Fp<B>(ProductSum<B>()
                                   .Add(image.top_top, d_gap)
                                   .Add(image.bottom_bottom, g)
                                   .Total());
      }
    }
    MultiplyAll(leading, shape_.babies, 1, scratch_);
    MultiplyAll(constant, shape_.babies, 1, scratch_);
    for (Image& image : images_)
      MultiplyAll(image.polynomial.data(), shape_.babies, 2, scratch_);
  }

  // Negating a point's y negates the odd part of its polynomial.
  void TakeGiantSteps(Progression<B> giants) {
    const int b = shape_.babies;
    const Fp<B>*const leading = curve_.polynomial.data(), *const constant =
                                                              leading +
                                                              2 * kMaxBabySteps;
    for (int index = 0; index < shape_.giants; ++index) {
      if (index > 0) giants.Advance();
      Monomials(giants.top(), giants.bottom(), 2 * b, scratch_);
      const Takers takers = TakersOf(index, shape_.sure_giants, giants_);
      curve_.Gain(takers, Evaluate(leading, 1, scratch_, b + 1),
                  Evaluate(constant, 1, scratch_, b + 1));
      for (Image& image : images_) {
        const Fp<B> even = Evaluate(&image.polynomial[0], 2, scratch_, b + 1);
        const Fp<B> odd = Evaluate(&image.polynomial[1], 2, scratch_ + 1, b);
        image.Gain(takers, even + odd, even - odd);
      }
    }
  }

  // Returns base^degree h^8, for an odd degree of at most `bits` bits.
  template <int kBound>
  static Fp<B> Raised(const Fp<B, kBound>& base, const Counts& degree, int bits,
                      const Fp<B>& h) {
    const auto bit = [&](int i) {
      return Mask<B>::From([&](int lane) { return degree[lane] >> i & 1; });
    };
    const int top = std::max(bits - 1, 3);
    auto power = Select<B::kLanes, Fp<B, kBound>>(bit(top), base, Fp<B>::One());
    for (int i = top - 1;; --i) {
      const Fp<B> square = i == 2 ? Square(power * h) : Square(power);
      if (i == 0) return square * base;
      power = Select(bit(i), square * base, square);
    }
  }

  std::span<Image> all_images_, images_;
  Values& curve_;
  Fp<B>* scratch_;
  IsogenyShape shape_;
  // These say how many of each kind of step each lane's degree has.
  Counts giants_, singles_;
};

}  // namespace isokex::ctidh

#endif  // ISOKEX_CORE_CTIDH_LANES_VELU_H_
