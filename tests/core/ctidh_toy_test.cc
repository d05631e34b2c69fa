// CTIDH's action on a prime of 37 bits, for every private key.

#include <cstdlib>
#include <optional>
#include <vector>

#include "core/ctidh/context.h"
#include "core/ctidh/lanes/arithmetic_on.h"
#include "core/field/portable/portable.h"
#include "gtest/gtest.h"
#include "tests/core/support/cases.h"
#include "tests/core/support/three_lanes.h"

namespace isokex::ctidh {
namespace {

struct Toy
    : CsidhPrime<std::array<uint16_t, 8>{3, 5, 7, 11, 13, 101, 103, 139}> {};
constexpr Batch kBatches[] = {{2, 2}, {3, 1}, {3, 2}};
constexpr uint64_t kP = Toy::kValue[0];

uint64_t Mul(uint64_t a, uint64_t b) { return DoubleWord{a} * b % kP; }
uint64_t Pow(uint64_t a, uint64_t n) {
  return n == 0 ? 1 : Mul(n % 2 == 1 ? a : 1, Pow(Mul(a, a), n / 2));
}
uint64_t Div(uint64_t a, uint64_t b) { return Mul(a, Pow(b, kP - 2)); }

// By chords and tangents, with nothing in common with the code under test.
struct PlainCurve {
  using Affine = std::optional<std::array<uint64_t, 2>>;

  Affine Add(Affine p, Affine q) const {
    if (!p || !q) return p ? p : q;
    const auto [x1, y1] = *p;
    const auto [x2, y2] = *q;
    if (x1 == x2 && (y1 + y2) % kP == 0) return std::nullopt;
    const uint64_t slope = x1 == x2 ? Div(Mul(3 * x1 + 2 * a, x1) + 1, 2 * y1)
                                    : Div(kP + y2 - y1, kP + x2 - x1);
    const uint64_t x = (Mul(slope, slope) + 3 * kP - a - x1 - x2) % kP;
    return std::array{x, (Mul(slope, kP + x1 - x) + kP - y1) % kP};
  }
  Affine Times(uint64_t n, Affine p) const {
    return n == 0 ? std::nullopt
                  : Add(n % 2 == 1 ? p : std::nullopt, Times(n / 2, Add(p, p)));
  }

  // Renes (2018), Theorem 1.
  PlainCurve Step(uint64_t degree) const {
    Affine kernel;
    for (uint64_t x = 2; !kernel; ++x) {
      const uint64_t square = Mul(x, Mul(x, x + a) + 1),
                     y = Pow(square, (kP + 1) / 4);
      if (Mul(y, y) == square)
        kernel = Times((kP + 1) / degree, std::array{x, y});
    }
    uint64_t product = 1, sum = 0;
    for (Affine p = kernel; p; p = Add(p, kernel)) {
      product = Mul(product, (*p)[0]);
      sum = (sum + (*p)[0] + kP - Div(1, (*p)[0])) % kP;
    }
    return {Mul(product, a + 3 * (kP - sum))};
  }
  PlainCurve Twist() const { return {(kP - a) % kP}; }

  uint64_t a;
};

struct Walked {
  Exponents key;
  PlainCurve curve;
};

// Every key within the bounds, each with the curve that it leads to.
void AddAllKeys(Walked walked, size_t at, int steps_left,
                std::vector<Walked>& all) {
  if (at == Toy::kDegrees.size()) return all.push_back(walked);
  for (size_t first = 0; const Batch& batch : kBatches) {
    if (std::exchange(first, first + batch.size) == at)
      steps_left = batch.bound;
  }
  AddAllKeys(walked, at + 1, steps_left, all);
  for (const int sign : {1, -1}) {
    Walked next = walked;
    for (int steps = 1; steps <= steps_left; ++steps) {
      next.key[at] = static_cast<int8_t>(sign * steps);
      next.curve = sign > 0
                       ? next.curve.Step(Toy::kDegrees[at])
                       : next.curve.Twist().Step(Toy::kDegrees[at]).Twist();
      AddAllKeys(next, at + 1, steps_left - steps, all);
    }
  }
}

template <class B>
void CheckEveryKey() {
  const std::vector<BatchPlan> plans = PlanBatches(Toy::kDegrees, kBatches);
  ASSERT_EQ(plans.front().shape.babies, 0);
  ASSERT_GT(plans.back().shape.giants, plans.back().shape.sure_giants);
  std::vector<Walked> all;
  AddAllKeys({{}, {0}}, 0, 0, all);
  ASSERT_EQ(all.size(), 13 * 7 * 25);

  const ArithmeticOn<B> arithmetic;
  SeededRandom random(1);
  for (size_t first = 0; first < all.size(); first += B::kLanes) {
    Lanes<Exponents> keys(std::min<size_t>(B::kLanes, all.size() - first));
    for (size_t lane = 0; lane < keys.size(); ++lane)
      keys[lane] = all[first + lane].key;
    Workspace workspace;
    Context context = {workspace, random};
    const auto reached =
        arithmetic.Act(context, kBatches, keys, Lanes<Number>(keys.size()));
    for (size_t lane = 0; lane < keys.size(); ++lane)
      ASSERT_EQ(arithmetic.Describe(reached[lane].value()).a,
                Number{all[first + lane].curve.a})
          << first + lane;
  }
}

TEST(CtidhToyTest, EveryKeyAgreesWithPlainVelu) {
  CheckEveryKey<Portable<Toy>>();
}
TEST(CtidhToyTest, SoItDoesInLanes) { CheckEveryKey<ThreeLanes<Toy>>(); }

}  // namespace
}  // namespace isokex::ctidh
