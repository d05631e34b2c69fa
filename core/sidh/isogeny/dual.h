// This file computes the dual of a walk, from the kernels of its steps. See
// Naehrig and Renes (2019), section 3. Those kernels are secret, and so is
// every point pulled back.

#ifndef ISOKEX_CORE_SIDH_ISOGENY_DUAL_H_
#define ISOKEX_CORE_SIDH_ISOGENY_DUAL_H_

#include <cstddef>
#include <span>

#include "core/base/workspace.h"
#include "core/sidh/isogeny/formulas.h"
#include "core/sidh/isogeny/points.h"

namespace isokex::sidh {

// The dual of the 2-isogeny with kernel x = k is x -> (x + 1)^2 / 4 k x, by
// their Proposition 7. It costs 2M + 2S.
template <class B, int kBound>
struct DualOfTwo {
  Point<B> operator()(const Point<B>& p) const {
    const Fp2<B> plus = Square(p.x + p.z);
    return {k_bottom * plus, k_top * (plus - Square(p.x - p.z))};
  }

  Fp2<B, kBound> k_top;
  Fp2<B, kBound> k_bottom;
};

// A 4-isogeny with kernel k is the 2-isogenies with kernels (k^2 + 1) / 2k and
// k^2, then x -> -x. Undoing them takes 4M + 4S, where their Proposition 6 has
// 7M + 2S.
template <class B>
class DualOfFour {
 public:
  explicit DualOfFour(const Point<B>& kernel)
      : xx_(Square(kernel.x)), zz_(Square(kernel.z)) {
    first_.k_top = xx_ + zz_;
    first_.k_bottom = Square(kernel.x + kernel.z) - (xx_ + zz_);
  }

  Point<B> operator()(const Point<B>& p) const {
    const Fp2<B> minus = Square(p.x - p.z);
    return first_({zz_ * minus, xx_ * (minus - Square(p.x + p.z))});
  }

 private:
  Fp2<B> xx_;
  Fp2<B> zz_;
  DualOfTwo<B, 6> first_;
};

// The dual of the 3-isogeny with kernel k has the same form (their Proposition
// 5), and its kernel is -1 / 3k, so no second point need be pushed to find it.
template <class B>
ThreeIsogeny<B> DualOfThree(const Point<B>& kernel) {
  return ThreeIsogeny<B>(
      Point<B>{Reduce(-kernel.z), Reduce(Twice(kernel.x) + kernel.x)});
}

template <class B, int kEll>
class DualWalk {
 public:
  explicit DualWalk(Workspace& workspace)
      : steps_(workspace.Take<Step>(kEll == 2 ? B::Prime::kE2 / 2
                                              : B::Prime::kE3)) {}

  // Records one step, as Walk::on_kernel shows it.
  void Record(int degree, const Point<B>& kernel) {
    if constexpr (kEll == 3) {
      steps_[count_++] = DualOfThree(kernel);
    } else if (degree == 4) {
      steps_[count_++] = DualOfFour<B>(kernel);
    } else {
      odd_step_ = {kernel.x, kernel.z};
    }
  }

  // Maps a point from the last curve back to the first.
  Point<B> PullBack(Point<B> p) const {
    for (size_t i = count_; i-- > 0;) p = steps_[i](p);
    return kEll == 2 && B::Prime::kE2 % 2 == 1 ? odd_step_(p) : p;
  }

 private:
  using Step = std::conditional_t<kEll == 2, DualOfFour<B>, ThreeIsogeny<B>>;

  std::span<Step> steps_;
  size_t count_ = 0;
  DualOfTwo<B, kReduced> odd_step_;
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_ISOGENY_DUAL_H_
