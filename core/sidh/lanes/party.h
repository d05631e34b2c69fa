// This file has what one party of SIDH does with its secret, in every lane of a
// back end.

#ifndef ISOKEX_CORE_SIDH_LANES_PARTY_H_
#define ISOKEX_CORE_SIDH_LANES_PARTY_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "core/curve/ladder.h"
#include "core/sidh/arithmetic.h"
#include "core/sidh/compression/decompose.h"
#include "core/sidh/compression/recombine.h"
#include "core/sidh/isogeny/kernel.h"
#include "core/sidh/isogeny/pending.h"
#include "core/sidh/isogeny/points.h"
#include "core/sidh/isogeny/walk.h"
#include "core/sidh/lanes/lane_io.h"
#include "core/sidh/lanes/tables.h"

namespace isokex::sidh {

// Its isogeny has degree kEll^e.
template <class Parts, class B, int kEll>
class Party {
 public:
  Party(const Context& context, const Lanes<ScalarWords>& secrets)
      : context_(context), count_(secrets.size()), k_(FillLanes<B>(secrets)) {}

  const Context& context() const { return context_; }
  size_t count() const { return count_; }

  Lanes<TripleWords> Generate() const {
    std::array<Point<B>, 3> carried = Projectively(Tables().carried);
    Carry(carried);
    return StoreTriples(Normalize(carried), count_);
  }

  // Carries the points whose images are the keys' U and V, if the keys are
  // right. Their x-coordinates leave the sign of V open. That sign decides
  // whether U - V lies above x = 1 or -1, and a walk of odd degree fixes both.
  Lanes<uint64_t> Match(const Lanes<ClearedKey>& keys) const {
    const FixedCombiner<B>& combiner =
        TablesOf<ReencryptionTables<B>>(context_.set).combiner;
    const Matrices<B, 2> scalars = LoadScalars<B, 2>(keys);
    std::array carried = combiner.BasisFrom(scalars, context_.workspace);
    const Curve<B> reached = Carry(carried);

    const Lanes<PlainKey> bases = BasesOf(keys);
    const AffineCurve<Fp2<B>> curve = CurveOf(bases);
    const auto [u, difference, v] =
        Projectively(LoadTriples<B>(bases, &PlainKey::x));
    const auto above_one = FillLanes<B>(keys, &ClearedKey::above_one);
    const Mask<B> same =
        Equal(reached.a24, reached.c24 * curve.a24) &
        SameX(carried[0], Triple(curve, u)) &
        SameX(carried[1], Triple(curve, v)) &
        ~(combiner.DifferenceLiesAboveOne(scalars) ^
          Mask<B>::From([&](int lane) { return above_one[lane]; }));
    return CollectLanes(count_, [&](int lane) { return same[lane]; });
  }

  Lanes<Fp2Words> Agree(const Lanes<PlainKey>& keys) const {
    const AffineCurve<Fp2<B>> curve = CurveOf(keys);
    return SharedJInvariants(curve, KernelOn(curve, keys, k_));
  }

  Lanes<KeyAndSharedJ> GenerateAndAgree(const Lanes<PlainKey>& keys) const {
    const Lanes<TripleWords> own = Generate();
    const Lanes<Fp2Words> j = Agree(keys);
    return CollectLanes(
        count_, [&](int lane) { return KeyAndSharedJ{own[lane], j[lane]}; });
  }

  // The starting curve serves as one more key, so that both walks go side by
  // side. The second has no use for the points that it carries.
  Lanes<KeyAndSharedJ> GenerateAndAgree(const Lanes<PlainKey>& keys) const
    requires HasTwin<B>
  {
    using Twin = typename B::Twin;
    const ParameterSet& set = context_.set;
    Lanes<PlainKey> both(2, keys[0]);
    both[0] = {{{set.edition.start_a}, {}}, set.Basis(kEll)};
    const AffineCurve<Fp2<Twin>> curve(LoadFp2<Twin>(both, &PlainKey::a));
    std::array carried =
        Projectively(LoadConstant<Twin>(set.Basis(OtherEll(kEll))));
    Walk<Twin> walk = {.carried = carried};
    // While numbers are short, a second ladder costs less than the tables do.
    if constexpr (Twin::kLimbs <= 12) {
      walk.kernel = KernelByLadder<kEll>(
          curve, LoadTriples<Twin>(both, &PlainKey::x), {k_[0], k_[0]});
    } else {
      const std::array kernels = {OwnWalk().kernel,
                                  KernelOn(CurveOf(keys), keys, k_)};
      walk.kernel = {
          Fp2From<Twin>([&](int lane) { return ToWords(kernels[lane].x)[0]; }),
          Fp2From<Twin>([&](int lane) { return ToWords(kernels[lane].z)[0]; })};
    }
    const Point<Twin> j =
        JFraction(Parts::template Torsion<Twin, kEll>::template RunWalk<
                  PendingInPairs<Twin>>(curve, walk, context_.workspace));
    // So the j-invariant shares the inversion.
    const auto second = Mask<Twin>::From([](int lane) { return lane; });
    for (Point<Twin>& p : carried) p = Select(second, j, p);
    const Lanes<TripleWords> x = StoreTriples(Normalize(carried), 2);
    return Lanes<KeyAndSharedJ>(1, {x[0], x[1][0]});
  }

  Lanes<Fp2Words> Agree(const Lanes<CompressedKey>& keys) const {
    const AffineCurve<Fp2<B>> curve(LoadFp2<B>(keys, &CompressedKey::a));
    const auto basis =
        NamedBasis<kEll, B>({curve.a, ElligatorU<B>(context_.set)},
                            FillLanes<B>(keys, &CompressedKey::hints));
    return SharedJInvariants(
        curve,
        FoldedKernel<kEll>(curve, basis, LoadScalars<B, kEll>(keys), k_));
  }

  // P + [k]Q = u U + v V = (u + v) U - v (U - V), where u + v is odd.
  Lanes<Fp2Words> Agree(const Lanes<ClearedKey>& keys) const {
    using S = Scalar<typename B::Prime, 2>;
    const Matrices<B, 2> scalars = LoadScalars<B, 2>(keys);
    PerLane<B, ScalarWords> folded;
    for (int lane = 0; lane < B::kLanes; ++lane) {
      const ScalarMatrix<S>& m = scalars[lane];
      const S u = m.a0 + S(k_[lane]) * m.a1, v = m.b0 + S(k_[lane]) * m.b1;
      folded[lane] = (S() - v * (u + v).Inverse()).words();
    }
    const Lanes<PlainKey> bases = BasesOf(keys);
    const AffineCurve<Fp2<B>> curve = CurveOf(bases);
    return SharedJInvariants(curve,
                             Triple(curve, KernelOn(curve, bases, folded)));
  }

  // Returns the first lane's walk, from the peer's curve unless that is null.
  WipedArray<TracedStep> Trace(const PlainKey* peer) const {
    constexpr int kExponent = B::Prime::Exponent(kEll);
    const Fp2Words first = peer != nullptr
                               ? peer->a
                               : Fp2Words{{context_.set.edition.start_a}, {}};
    WipedArray<TracedStep> steps(
        1 + (kEll == 2 ? (kExponent + 1) / 2 : kExponent), {1, first, {}});
    const AffineCurve<Fp2<B>> start(LoadConstant<B>(first));
    Walk<B> walk = {
        .kernel = KernelByLadder<kEll>(
            start,
            LoadConstant<B>(peer != nullptr ? peer->x
                                            : context_.set.Basis(kEll)),
            k_)};
    size_t taken = 0;
    walk.on_kernel = [&](int degree, const Point<B>& kernel) {
      steps[++taken] = {degree, {}, StoreFp2(kernel.Affine(), 1)[0]};
    };
    walk.on_codomain = [&](int /*degree*/, const Curve<B>& curve) {
      steps[taken].a = StoreFp2(curve.A(), 1)[0];
    };
    Torsion::template RunWalk<Pending>(start, walk, context_.workspace);
    return steps;
  }

  // Returns the party's own walk, whose kernel is P + [k]Q on the starting
  // curve.
  Walk<B> OwnWalk() const {
    const auto& tables = Tables();
    return tables.fixed_base.Start(tables.start, k_, context_.workspace);
  }

  Curve<B> WalkFromStart(const Walk<B>& walk) const {
    return Torsion::template RunWalk<Pending>(Tables().start, walk,
                                              context_.workspace);
  }

 private:
  using Torsion = typename Parts::template Torsion<B, kEll>;
  using Pending =
      std::conditional_t<HasSpareLanes<B>, PendingInLanes<B>, PendingPoints<B>>;

  template <class F>
  static std::array<XPoint<F>, 3> Projectively(const AffineTriple<F>& x) {
    return {XPoint<F>::FromAffine(x[0]), XPoint<F>::FromAffine(x[1]),
            XPoint<F>::FromAffine(x[2])};
  }

  static AffineCurve<Fp2<B>> CurveOf(const Lanes<PlainKey>& keys) {
    return AffineCurve<Fp2<B>>(LoadFp2<B>(keys, &PlainKey::a));
  }

  static Lanes<PlainKey> BasesOf(const Lanes<ClearedKey>& keys) {
    return CollectLanes(keys.size(),
                        [&](int lane) { return keys[lane].basis; });
  }

  // Returns P + [k]Q, from the points of the peers' keys.
  static Point<B> KernelOn(const AffineCurve<Fp2<B>>& curve,
                           const Lanes<PlainKey>& keys,
                           const PerLane<B, ScalarWords>& k) {
    const XTriple<B> x = LoadTriples<B>(keys, &PlainKey::x);
    // Keys that a pass has dropped since would have moved the others' lanes.
    const KeptPowers& kept = keys[0].powers;
    if (kept.points == nullptr || kept.keys != keys.size())
      return KernelByLadder<kEll>(curve, x, k);
    const std::span powers(static_cast<const Point<B>*>(kept.points),
                           B::Prime::Exponent(kEll));
    return LadderOverPowers<kEll>(powers, Point<B>::FromAffine(x[0]),
                                  Point<B>::FromAffine(x[2]), k);
  }

  // Replaces the points by their images, and returns the curve of those.
  Curve<B> Carry(std::span<Point<B>> points) const {
    Walk<B> walk = OwnWalk();
    walk.carried = points;
    return WalkFromStart(walk);
  }

  const auto& Tables() const {
    return TablesOf<KeyGenerationTables<Parts, B, kEll>>(context_.set);
  }

  Lanes<Fp2Words> SharedJInvariants(const AffineCurve<Fp2<B>>& peers_curve,
                                    const Point<B>& kernel) const {
    const Curve<B> shared = Torsion::template RunWalk<Pending>(
        peers_curve, {.kernel = kernel}, context_.workspace);
    return StoreFp2(JFraction(shared).Affine(), count_);
  }

  const Context& context_;
  size_t count_;
  PerLane<B, ScalarWords> k_;
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_LANES_PARTY_H_
