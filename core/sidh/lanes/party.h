// This file has what one party of SIDH does with its secret, in every lane of a
// back end.

#ifndef ISOKEX_CORE_SIDH_LANES_PARTY_H_
#define ISOKEX_CORE_SIDH_LANES_PARTY_H_

#include <array>
#include <cstddef>
#include <type_traits>

#include "core/curve/ladder.h"
#include "core/sidh/arithmetic.h"
#include "core/sidh/compression/decompose.h"
#include "core/sidh/compression/recombine.h"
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
    return ImagesOf(Projectively(Tables().carried));
  }

  // Carries the points whose images are the keys' bases, if the keys are right.
  Lanes<TripleWords> Generate(const Lanes<ClearedKey>& keys) const {
    return ImagesOf(
        TablesOf<ReencryptionTables<B>>(context_.set)
            .combiner.BasisFrom(LoadScalars<B, 2>(keys), context_.workspace));
  }

  Lanes<Fp2Words> Agree(const Lanes<PlainKey>& keys) const {
    const AffineCurve<Fp2<B>> curve(LoadFp2<B>(keys, &PlainKey::a));
    const auto basis = Projectively(LoadTriples<B>(keys, &PlainKey::x));
    // Keys that a pass has dropped since would have moved the others' lanes.
    const KeptPowers& kept = keys[0].powers;
    if (kept.points == nullptr || kept.keys != keys.size()) {
      return SharedJInvariants(
          curve,
          ThreePointLadder(curve, basis, k_, context_.set.Secrets(kEll).bits));
    }
    const std::span powers(static_cast<const Point<B>*>(kept.points),
                           B::Prime::Exponent(kEll));
    return SharedJInvariants(
        curve, LadderOverPowers<kEll>(powers, basis[0], basis[2], k_));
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
    const Lanes<ScalarWords> folded = CollectLanes(count_, [&](int lane) {
      const ScalarMatrix<S>& m = scalars[lane];
      const S u = m.a0 + S(k_[lane]) * m.a1, v = m.b0 + S(k_[lane]) * m.b1;
      return (S() - v * (u + v).Inverse()).words();
    });
    return Party(context_, folded).Agree(CollectLanes(count_, [&](int lane) {
      return keys[lane].basis;
    }));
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
        .kernel = ThreePointLadder(
            start,
            Projectively(LoadConstant<B>(
                peer != nullptr ? peer->x : context_.set.Basis(kEll))),
            k_, context_.set.Secrets(kEll).bits)};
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

  static std::array<Point<B>, 3> Projectively(const XTriple<B>& x) {
    return {Point<B>::FromAffine(x[0]), Point<B>::FromAffine(x[1]),
            Point<B>::FromAffine(x[2])};
  }

  Lanes<TripleWords> ImagesOf(std::array<Point<B>, 3> carried) const {
    Walk<B> walk = OwnWalk();
    walk.carried = carried;
    WalkFromStart(walk);
    return StoreTriples(Normalize(carried), count_);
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
