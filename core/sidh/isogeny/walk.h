// This file computes an isogeny of degree ell^e, as a walk of small steps. Its
// order of operations depends on nothing but the parameters.

#ifndef ISOKEX_CORE_SIDH_ISOGENY_WALK_H_
#define ISOKEX_CORE_SIDH_ISOGENY_WALK_H_

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "core/base/workspace.h"
#include "core/field/two_products.h"
#include "core/sidh/isogeny/formulas.h"
#include "core/sidh/isogeny/pending.h"
#include "core/sidh/isogeny/points.h"
#include "core/sidh/isogeny/strategy.h"

namespace isokex::sidh {

template <class B>
struct Walk {
  // Its order is the walk's degree.
  Point<B> kernel;
  // If set, this gives the kernel times ell^exponent sooner than multiplying
  // would.
  std::function<Point<B>(int exponent)> multiple_of_kernel;
  // There are up to three of these points, and the walk replaces them by
  // their images.
  std::span<Point<B>> carried;
  // If set, these are shown the degree of each step, with its kernel or with
  // the curve that it reaches.
  std::function<void(int, const Point<B>&)> on_kernel;
  std::function<void(int, const Curve<B>&)> on_codomain;
};

// Takes kSteps steps of one kind, after one of degree 2 if kStartsWithTwo.
template <class B, template <class> class Step, int kSteps, bool kStartsWithTwo,
          class Pending>
class Walker {
 public:
  Walker(const Walk<B>& walk, Workspace& workspace)
      : walk_(walk), pending_(workspace), point_(walk.kernel) {}

  // Returns the last curve.
  template <class AnyCurve>
  Curve<B> Run(const AnyCurve& start) {
    for (const Point<B>& p : walk_.carried) pending_.Push(p);
    next_ = Strategy(!walk_.carried.empty()).data();
    Descend(start);
    if constexpr (kStartsWithTwo) StepOfDegreeTwo(start);
    while (TakeStep()) {
      if (IsWorthAnInversion()) {
        Descend(AffineCurve<Fp2<B>>(curve_.A()));
      } else {
        Descend(curve_);
      }
    }
    for (size_t i = walk_.carried.size(); i-- > 0;)
      walk_.carried[i] = pending_.Pop();
    return curve_;
  }

 private:
  static constexpr int kDegree = Step<B>::kDegree;

  static std::vector<int> Plan(size_t carried) {
    StrategyCosts costs = {.descend = CostOf(Step<B>::kMultiplyCost),
                           .restart = CostOf(Step<B>::kCodomainCost)};
    for (size_t count = carried; count < kMaxPending; ++count) {
      costs.across.push_back(
          Pending::MarginalCost(CostOf(Step<B>::kMapCost), count));
    }
    return OptimalStrategy(kSteps, costs);
  }

  static const std::vector<int>& Strategy(bool carrying) {
    static const auto* const strategies = new std::array{Plan(0), Plan(3)};
    return (*strategies)[carrying];
  }

  // Multiplies the point down to the step's degree, and keeps multiples on the
  // way to come back to.
  template <class AnyCurve>
  void Descend(const AnyCurve& curve) {
    while (Height() > 1) {
      const int levels = *next_++;
      pending_.Push(point_);
      depth_[kept_ + 1] = depth_[kept_] + levels;
      ++kept_;
      point_ =
          done_ == 0 && walk_.multiple_of_kernel
              ? walk_.multiple_of_kernel(depth_[kept_] * (kDegree == 4 ? 2 : 1))
              : Step<B>::Multiply(curve, point_, levels);
    }
  }

  // An affine curve saves 1M in each doubling or tripling of the next descent,
  // and making one costs about 60M. Products that come in twos would only lose
  // their partner.
  bool IsWorthAnInversion() const {
    return !MultipliesFp2InPairs<B> &&
           (Height() - 1) * (kDegree == 4 ? 2 : 1) > 60;
  }

  // The current point has order kDegree^Height().
  int Height() const { return kSteps - done_ - depth_[kept_]; }

  // Returns whether any step remains.
  bool TakeStep() {
    const Step<B> isogeny(point_);
    if (walk_.on_kernel) walk_.on_kernel(kDegree, point_);
    if (walk_.on_codomain) walk_.on_codomain(kDegree, isogeny.Codomain(point_));
    pending_.Map(point_, isogeny);
    ++done_;
    const bool more = kept_ > 0;
    if (more) --kept_;
    // About half the curves are never needed, since no descent starts on them.
    if (!more || Height() > 1) curve_ = isogeny.Codomain(point_);
    if (more) point_ = pending_.Pop();
    return more;
  }

  // The first descent stopped at order 8, and what it left pending serves the
  // 4-isogenies too.
  template <class AnyCurve>
  void StepOfDegreeTwo(const AnyCurve& start) {
    const Point<B> kernel = TimesPower<2>(start, point_, 2);
    const TwoIsogeny<B> isogeny(kernel);
    if (walk_.on_kernel) walk_.on_kernel(2, kernel);
    if (walk_.on_codomain) walk_.on_codomain(2, isogeny.Codomain());
    pending_.Map(kernel, isogeny);
    point_ = isogeny(point_);
  }

  const Walk<B>& walk_;
  Pending pending_;
  Point<B> point_;
  Curve<B> curve_;
  const int* next_ = nullptr;  // This points into the strategy.
  int done_ = 0;               // This many steps have been taken.
  // depth_[i] is how many levels the i-th kept point lies below the first.
  std::array<int, kMaxPending + 1> depth_{};
  size_t kept_ = 0;
};

// Takes the walk of degree kEll^kExponent, and returns its last curve.
template <int kEll, int kExponent, class Pending, class AnyCurve, class B>
Curve<B> WalkFrom(const AnyCurve& start, const Walk<B>& walk,
                  Workspace& workspace) {
  if constexpr (kEll == 2) {
    return Walker<B, FourIsogeny, kExponent / 2, kExponent % 2 == 1, Pending>(
               walk, workspace)
        .Run(start);
  } else {
    return Walker<B, ThreeIsogeny, kExponent, false, Pending>(walk, workspace)
        .Run(start);
  }
}

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_ISOGENY_WALK_H_
