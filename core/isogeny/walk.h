// An isogeny of degree ell^e, as a walk of small steps. Its order of operations
// depends on nothing but the parameters.

#ifndef ISOKEX_CORE_ISOGENY_WALK_H_
#define ISOKEX_CORE_ISOGENY_WALK_H_

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "core/base/workspace.h"
#include "core/curve/montgomery.h"
#include "core/isogeny/formulas.h"
#include "core/isogeny/pending.h"
#include "core/isogeny/strategy.h"

namespace isokex {

template <class B>
struct Walk {
  const AffineCurve<Fp2<B>>& start;
  // Of order ell^e.
  Point<B> kernel;
  // None or three, replaced by their images.
  std::span<Point<B>> carried;
  // Whether the kernel's point of order 4 has x = 1, as in the 2016 parameters.
  bool above_origin = false;
  // If set, it is shown the degree and kernel of each step.
  std::function<void(int, const Point<B>&)> observer;
};

template <class B, template <class> class Step, class Pending>
class Walker {
 public:
  Walker(const Walk<B>& walk, Workspace& workspace)
      : walk_(walk), pending_(workspace), point_(walk.kernel) {}

  // Returns the last curve.
  Curve<B> Run() {
    if (walk_.above_origin) StepAboveOrigin();
    for (const Point<B>& p : walk_.carried) pending_.Push(p);
    next_ = Strategy(walk_.above_origin, !walk_.carried.empty()).data();
    if (walk_.above_origin) {
      Descend(curve_);
    } else {
      Descend(walk_.start);
    }
    if constexpr (kOddPowerOfTwo) StepOfDegreeTwo();
    while (TakeStep()) Descend(curve_);
    for (size_t i = walk_.carried.size(); i-- > 0;)
      walk_.carried[i] = pending_.Pop();
    return curve_;
  }

 private:
  static constexpr int kDegree = Step<B>::kDegree;
  static constexpr int kSteps =
      kDegree == 4 ? B::Prime::kE2 / 2 : B::Prime::kE3;
  static constexpr bool kOddPowerOfTwo = kDegree == 4 && B::Prime::kE2 % 2 == 1;

  static std::vector<int> Plan(int steps, size_t carried) {
    StrategyCosts costs = {.descend = CostOf(Step<B>::kMultiplyCost),
                           .restart = CostOf(Step<B>::kCodomainCost)};
    for (size_t count = carried; count < kMaxPending; ++count) {
      costs.across.push_back(
          Pending::MarginalCost(CostOf(Step<B>::kMapCost), count));
    }
    return OptimalStrategy(steps, costs);
  }

  static const std::vector<int>& Strategy(bool one_step_fewer, bool carrying) {
    static const auto* const strategies =
        new std::array{Plan(kSteps, 0), Plan(kSteps, 3), Plan(kSteps - 1, 0),
                       Plan(kSteps - 1, 3)};
    return (*strategies)[2 * one_step_fewer + carrying];
  }

  void Observe(int degree, const Point<B>& kernel) const {
    if (walk_.observer) walk_.observer(degree, kernel);
  }

  // To a point of the step's degree, leaving multiples to come back to.
  template <class AnyCurve>
  void Descend(const AnyCurve& curve) {
    while (Height() > 1) {
      const int levels = *next_++;
      pending_.Push(point_);
      depth_[kept_ + 1] = depth_[kept_] + levels;
      ++kept_;
      point_ = Step<B>::Multiply(curve, point_, levels);
    }
  }

  // The current point has order kDegree^Height().
  int Height() const { return kSteps - done_ - depth_[kept_]; }

  // Returns whether any step remains.
  bool TakeStep() {
    Observe(kDegree, point_);
    const Step<B> isogeny(point_);
    pending_.Map(point_, isogeny);
    ++done_;
    const bool more = kept_ > 0;
    if (more) --kept_;
    // About half the curves are never needed, since no descent starts on them.
    if (!more || Height() > 1) curve_ = isogeny.Codomain(point_);
    if (more) point_ = pending_.Pop();
    return more;
  }

  // With e odd, the first descent stops at order 8, and what it left pending
  // serves the 4-isogenies too.
  void StepOfDegreeTwo() {
    const Point<B> kernel = TimesPower<2>(walk_.start, point_, 2);
    Observe(2, kernel);
    const TwoIsogeny<B> isogeny(kernel);
    pending_.Map(kernel, isogeny);
    point_ = isogeny(point_);
  }

  // This step's kernel is known, so it needs no descent.
  void StepAboveOrigin() {
    Observe(4, Point<B>::FromAffine(Fp2<B>::One()));
    const FourIsogenyAboveOrigin<B> isogeny(walk_.start);
    for (Point<B>& p : walk_.carried) p = isogeny(p);
    point_ = isogeny(point_);
    curve_ = isogeny.Codomain();
    ++done_;
  }

  const Walk<B>& walk_;
  Pending pending_;
  Point<B> point_;
  Curve<B> curve_;
  const int* next_ = nullptr;
  int done_ = 0;
  // depth_[i] is how many levels the i-th kept point lies below the first.
  std::array<int, kMaxPending + 1> depth_{};
  size_t kept_ = 0;
};

template <int kEll, class Pending, class B>
Curve<B> RunWalk(const Walk<B>& walk, Workspace& workspace) {
  if constexpr (kEll == 2) {
    return Walker<B, FourIsogeny, Pending>(walk, workspace).Run();
  } else {
    return Walker<B, ThreeIsogeny, Pending>(walk, workspace).Run();
  }
}

}  // namespace isokex

#endif  // ISOKEX_CORE_ISOGENY_WALK_H_
