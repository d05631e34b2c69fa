// Ordinary curves that come close to passing the proofs of supersingularity.
// Only a tiny prime lets a search find them.

#include <array>
#include <cstdint>
#include <random>
#include <vector>

#include "core/base/workspace.h"
#include "core/curve/ladder.h"
#include "core/field/portable/portable.h"
#include "core/sidh/lanes/cleared_basis.h"
#include "core/sidh/lanes/torsion.h"
#include "gtest/gtest.h"

namespace isokex::sidh {
namespace {

using B = Portable<SidhPrime<6, 5>>;
constexpr uint64_t kP = 15551;

// The curve with A = re + im i has (p + 1)^2 - 4096 k points. Every k that
// Hasse's bound allows is here. Squares come closest to passing.
constexpr struct {
  uint64_t k, re, im;
} kCurves[] = {
    {0, 12107, 14946}, {0, 13002, 8952},  {0, 5470, 5838},   {1, 12889, 2837},
    {1, 2368, 13028},  {1, 3089, 325},    {2, 12179, 1160},  {3, 10602, 12769},
    {4, 14581, 1629},  {5, 1417, 5011},   {6, 10250, 481},   {7, 12833, 186},
    {8, 13401, 13360}, {8, 2059, 2160},   {9, 12841, 4414},  {9, 13389, 11666},
    {9, 3693, 9003},   {10, 10179, 2527}, {11, 12846, 9809}, {12, 1122, 12465},
    {13, 11194, 7469}, {14, 10367, 7924}, {15, 15091, 8054}};

// Of order 64, on a curve with this many points.
std::vector<Fp2<B>> RandomPoints(const AffineCurve<Fp2<B>>& curve,
                                 uint64_t points) {
  std::mt19937_64 random(points);
  while (points % 2 == 0) points /= 2;
  std::vector<Fp2<B>> found;
  while (found.size() < 60) {
    const Fp2<B> x = Constant2<B>({{random() % kP}, {random() % kP}});
    const Point<B> p =
        MontgomeryLadder(curve, x, PerLane<B, Words<1>>{{{points}}}, 16);
    if (HasOrderEll<2>(curve, TimesPower<2>(curve, p, 5)).All())
      found.push_back(p.Affine());
  }
  return found;
}

TEST(SupersingularityTest, PairingsProveItForEveryBasisOrForNone) {
  for (const auto& [k, re, im] : kCurves) {
    SCOPED_TRACE(testing::Message() << "k = " << k << ", A.re = " << re);
    const AffineCurve<Fp2<B>> curve(Constant2<B>({{re}, {im}}));
    const auto points = RandomPoints(curve, (kP + 1) * (kP + 1) - 4096 * k);
    int bases = 0, proofs = 0;
    for (const Fp2<B>& p : points) {
      for (const Fp2<B>& q : points) {
        if (Equal(p, q).All()) continue;
        Workspace workspace;
        const Fp2<B> r = Add(curve.a, Lift(curve.a, p), Lift(curve.a, q)).x;
        const PointFaults<B> faults = TorsionBasis<B, 2>::ExaminePointsVartime(
            curve, {p, q, r}, workspace);
        bases += !(faults.order | faults.dependent | faults.orientation).Any();
        proofs += faults.supersingular.Any();
      }
    }
    EXPECT_GT(bases, 300);
    EXPECT_EQ(proofs, k == 0 ? bases : 0);
  }
}

// Points of order p + 1 lie on the curves with (p + 1)(p + 1 - k) points too,
// for k from 1 to 3. The count here relies on no theory of orders.
TEST(SupersingularityTest, ACiphertextsBasisProvesItOfNoOrdinaryCurve) {
  using Tiny = Portable<SidhPrime<3, 2>>;
  constexpr uint64_t kTinyP = 71;
  std::vector<int> legendre(kTinyP, -1);
  for (uint64_t x = 0; x < kTinyP; ++x) legendre[x * x % kTinyP] = x != 0;
  const auto count_points = [&](uint64_t re, uint64_t im) {
    int64_t points = kTinyP * kTinyP + 1;
    for (uint64_t x = 0; x < kTinyP; ++x) {
      for (uint64_t y = 0; y < kTinyP; ++y) {
        const uint64_t u = x * (x + re) + (kTinyP - y) * (y + im) + 1;
        const uint64_t v = x * (y + im) + y * (x + re);
        points += legendre[(x * x + y * y) * (u * u + v * v) % kTinyP];
      }
    }
    return points;
  };

  Workspace workspace;
  int proofs = 0;
  // The other half of the curves are the conjugates of these.
  for (uint64_t im = 1; im <= kTinyP / 2; ++im) {
    for (uint64_t re = 0; re < kTinyP; ++re) {
      const AffineCurve<Fp2<Tiny>> curve(Constant2<Tiny>({{re}, {im}}));
      const auto square = static_cast<uint8_t>(IsSquareVartime(curve.a)[0]);
      for (uint8_t index = 0; index < 17; ++index) {
        const PerLane<Tiny, Hints> hints = {{{square, index}}};
        const Mask<Tiny> named = NamesEntangledBasisVartime(curve.a, hints);
        const ClearedBasis<Tiny> basis(curve, hints, named, workspace);
        workspace.Release();
        if (!basis.supersingular.Any()) continue;
        ++proofs;
        ASSERT_EQ(count_points(re, im), (kTinyP + 1) * (kTinyP + 1))
            << re << " + " << im << " i";
      }
    }
  }
  EXPECT_GT(proofs, 50);
}

}  // namespace
}  // namespace isokex::sidh
