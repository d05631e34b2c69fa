// This file computes the group action of CTIDH in every lane of a back end.
// Each round draws a point on the curve and one on its twist, and tries one
// step of every batch that is not finished. The lanes go in lock-step: a batch
// runs while any lane needs it, and the other lanes discard its result.

#ifndef ISOKEX_CORE_CTIDH_LANES_ACTION_H_
#define ISOKEX_CORE_CTIDH_LANES_ACTION_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/secret.h"
#include "core/base/words.h"
#include "core/ctidh/arithmetic.h"
#include "core/ctidh/lanes/velu.h"
#include "core/ctidh/plan.h"
#include "core/ctidh/schedule.h"
#include "core/curve/ladder.h"
#include "core/curve/montgomery.h"
#include "core/field/inverse.h"
#include "core/field/legendre.h"

namespace isokex::ctidh {

// Returns a function that pauses a ladder, which is the longest stretch of an
// action.
inline auto PausesOf(Host& host) {
  return [&host](int bit) {
    return bit % 128 == 127 ? host.GoOn() : !host.has_failed();
  };
}

template <class T>
void DrawInto(Host& host, T& value) {
  host.DrawRandom({reinterpret_cast<uint8_t*>(&value), sizeof value});
}

template <class B>
Fp<B> ElementOf(PerLane<B, IntegerOf<B>> random) {
  for (auto& words : random) words = LowBits(words, B::Prime::kBits - 1);
  return FromWords<B>(random);
}

template <class B>
class Action {
 public:
  // There may be fewer keys than lanes.
  Action(Host& host, std::span<const Batch> batches,
         const Lanes<Exponents>& keys, const Fp<B>& a)
      : host_(host),
        plans_(PlanBatches(P::kDegrees, batches)),
        velu_(host.workspace(), 2 * plans_.size()),
        points_(host.workspace().Take<Point<B>>(2 * plans_.size())),
        curve_(Projective(AffineCurve<Fp<B>>(a))) {
    for (size_t lane = 0; lane < keys.size(); ++lane)
      schedules_[lane] = Schedule(plans_, keys[lane]);
  }

  // Returns the A that it reaches.
  Fp<B> Run() {
    while (host_.GoOn() && StartRound()) Reach(0, round_.size());
    return curve_.A();
  }

  bool GaveUp(int lane) const { return schedules_[lane].gave_up(); }

 private:
  using P = typename B::Prime;
  using Integer = IntegerOf<B>;

  // This is the step that a batch tries in this round.
  struct Trial {
    PerLane<B, uint64_t> degree;
    Mask<B> on_twist, is_dummy;
  };

  // This holds a secret in each lane, and a public number that none exceeds.
  struct Multiplier {
    explicit Multiplier(uint64_t start) : largest{start} {
      value.fill(largest);
    }
    void Times(const PerLane<B, uint64_t>& factor, uint64_t largest_factor) {
      for (int lane = 0; lane < B::kLanes; ++lane)
        value[lane] = MulWords(value[lane], factor[lane]);
      largest = MulWords(largest, largest_factor);
    }

    Integer largest;
    PerLane<B, Integer> value;
  };

  // Returns whether any batch is unfinished.
  bool StartRound() {
    round_.clear();
    for (const BatchPlan& batch : plans_) {
      Trial& trial = trials_[round_.size()];
      PerLane<B, Step> steps;
      for (int lane = 0; lane < B::kLanes; ++lane) {
        steps[lane] = schedules_[lane].Next(batch);
        trial.degree[lane] = steps[lane].degree;
      }
      trial.on_twist =
          Mask<B>::From([&](int lane) { return steps[lane].on_twist; });
      trial.is_dummy =
          Mask<B>::From([&](int lane) { return steps[lane].is_dummy; });
      if (LanesThatNeed(batch).Any()) round_.push_back(&batch);
    }
    if (round_.empty()) return false;
    strategy_ = PlanRound(round_);
    DrawInto(host_, random_);
    MarkSecret({reinterpret_cast<const uint8_t*>(&random_), sizeof random_});
    DrawPoints();
    return true;
  }

  Mask<B> LanesThatNeed(const BatchPlan& batch) const {
    return Mask<B>::From(
        [&](int lane) { return schedules_[lane].Needs(batch); });
  }

  // Elligator 2 gives x and -x - A, of which one is on the curve and the other
  // on its twist. One inversion makes them and the curve affine, which saves a
  // sixth of the longest ladders.
  void DrawPoints() {
    const auto one = Fp<B, 1>::One();
    Fp<B> u = ElementOf<B>(random_.element);
    u = Select(IsZero(u * (Square(u) - one)), Constant<B>({2}), u);
    const auto below = Square(u) - one;
    const Fp<B> inverse = Invert(curve_.c24 * below);
    const AffineCurve<Fp<B>> curve(Twice(Twice(curve_.a24) + curve_.c24) *
                                   (inverse * below));
    const Fp<B> x =
        Select(IsZero(curve.a), u, curve.a * (inverse * curve_.c24));
    std::array pair = {x, Reduce(-(x + curve.a))};
    SwapIf(~IsSquare(CurveEquation(curve.a, x)), pair[0], pair[1]);
    PushMultiples(curve, pair, Cofactor(), 0, round_.size());
  }

  // Returns all of p + 1 but this round's degrees.
  Multiplier Cofactor() const {
    Multiplier cofactor(4);
    size_t next = 0;
    for (size_t i = 0; i < P::kDegrees.size(); ++i) {
      const uint64_t degree = P::kDegrees[i];
      if (next < round_.size() && degree > round_[next]->degrees.back()) ++next;
      const bool is_tried = next < round_.size() && i >= round_[next]->first;
      PerLane<B, uint64_t> factor;
      for (int lane = 0; lane < B::kLanes; ++lane) {
        const uint64_t chosen =
            is_tried ? IsZeroBit(trials_[next].degree[lane] ^ degree) : 0;
        factor[lane] = degree - ((degree - 1) & WordMask(chosen));
      }
      cofactor.Times(factor, is_tried && i == round_[next]->first ? 1 : degree);
    }
    return cofactor;
  }

  Multiplier Degrees(size_t begin, size_t end) const {
    Multiplier product(1);
    for (size_t i = begin; i < end; ++i)
      product.Times(trials_[i].degree, round_[i]->degrees.back());
    return product;
  }

  // Pushes multiples of the curve's and the twist's point, to serve the batches
  // from `begin` up to `end`. A single batch needs only one of them.
  template <class AnyCurve, class Base>
  void PushMultiples(const AnyCurve& curve, const std::array<Base, 2>& pair,
                     const Multiplier& k, size_t begin, size_t end) {
    const auto push = [&](const Base& p) {
      points_[count_++] = MontgomeryLadder(
          curve, p, k.value, BitLengthVartime(k.largest), PausesOf(host_));
    };
    if (end - begin == 1)
      return push(Select(trials_[begin].on_twist, pair[1], pair[0]));
    push(pair[0]);
    push(pair[1]);
  }

  // Tries the steps of these batches, and uses up the points pushed for them.
  void Reach(size_t begin, size_t end) {
    if (end - begin == 1) return TryStep(begin, points_[--count_]);
    const size_t cut = strategy_[begin][end];
    Split(begin, cut, end);
    Reach(begin, cut);
    Reach(cut, end);
  }

  // This is out of line, so that its points take no stack in the recursion.
  [[gnu::noinline]] void Split(size_t begin, size_t cut, size_t end) {
    count_ -= 2;
    const std::array pair = {points_[count_], points_[count_ + 1]};
    PushMultiples(curve_, pair, Degrees(begin, cut), cut, end);
    PushMultiples(curve_, pair, Degrees(cut, end), begin, cut);
  }

  [[gnu::noinline]] void TryStep(size_t index, const Point<B>& kernel) {
    if (!host_.GoOn()) return;
    const BatchPlan& batch = *round_[index];
    const Mask<B> has_kernel = ~IsZero(kernel.z);
    const Mask<B> succeeded = Mask<B>::From([&](int lane) {
      return schedules_[lane].Needs(batch) &&
             schedules_[lane].Attempt(batch, has_kernel[lane],
                                      random_.coins[index][lane]);
    });
    if (!succeeded.Any()) return;
    velu_.Apply(batch, trials_[index].degree, kernel,
                succeeded & ~trials_[index].is_dummy, curve_,
                points_.first(count_));
  }

  Host& host_;
  const std::vector<BatchPlan> plans_;
  Velu<B> velu_;
  // This is a stack of `count_` points, which every isogeny takes along.
  std::span<Point<B>> points_;
  size_t count_ = 0;
  Curve<B> curve_;
  PerLane<B, Schedule> schedules_;

  // These are the unfinished batches, and what this round has chosen for them.
  std::vector<const BatchPlan*> round_;
  RoundStrategy strategy_;
  std::array<Trial, kMaxBatches> trials_;
  struct {
    PerLane<B, Integer> element;
    std::array<PerLane<B, uint64_t>, kMaxBatches> coins;
  } random_;
};

}  // namespace isokex::ctidh

#endif  // ISOKEX_CORE_CTIDH_LANES_ACTION_H_
