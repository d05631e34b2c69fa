// What one party of SIDH does with its secret, in every lane of a back end.

#ifndef ISOKEX_CORE_SCHEMES_PARTY_H_
#define ISOKEX_CORE_SCHEMES_PARTY_H_

#include <array>
#include <cstddef>
#include <span>
#include <type_traits>

#include "core/base/secret.h"
#include "core/compression/decompose.h"
#include "core/compression/recombine.h"
#include "core/curve/ladder.h"
#include "core/curve/montgomery.h"
#include "core/field/spare_lanes.h"
#include "core/isogeny/dual.h"
#include "core/isogeny/pending.h"
#include "core/isogeny/walk.h"
#include "core/schemes/arithmetic.h"
#include "core/schemes/key_compressor.h"
#include "core/schemes/lane_io.h"
#include "core/schemes/tables.h"

namespace isokex {

// Its isogeny has degree kEll^e.
template <class B, int kEll, class Wide>
class Party {
 public:
  Party(const Context& context, Lanes lanes)
      : context_(context), lanes_(lanes) {}

  void Generate() const {
    std::array<Point<B>, 3> carried = Projectively(Tables().carried);
    Finish(
        {.start = Tables().start, .kernel = OwnKernel(), .carried = carried});
    WriteTriples(Normalize(carried), lanes_);
  }

  void GenerateCompressed(Scale scale) const {
    const Point<B> own_kernel = OwnKernel();
    WriteValues(own_kernel.Affine(), lanes_);
    DualWalk<B, kEll> dual(context_.workspace);
    const Curve<B> curve =
        Finish({.start = Tables().start,
                .kernel = own_kernel,
                .observer = [&](int degree, const Point<B>& kernel) {
                  dual.Record(degree, kernel);
                }});
    WriteCurves(curve.A(), lanes_);
    // The curve is part of the public key.
    for (Lane* lane : lanes_) lane->key.a = Declassify(lane->key.a);
    KeyCompressor<B, OtherEll(kEll), Wide>(context_, lanes_)
        .CompressOwnVartime(dual, scale);
  }

  void Agree() const {
    const AffineCurve<Fp2<B>> curve(ReadCurves<B>(lanes_));
    const Curve<B> shared =
        Finish({.start = curve, .kernel = PeersKernel(curve)});
    WriteValues(JFraction(shared).Affine(), lanes_);
  }

  void Trace(std::span<TracedStep> steps) const {
    const AffineCurve<Fp2<B>>& start = Tables().start;
    size_t count = 0;
    const auto observer = [&](int degree, const Point<B>& kernel) {
      const Curve<B> curve = context_.set.AboveOrigin(kEll) && count == 0
                                 ? FourIsogenyAboveOrigin<B>(start).Codomain()
                             : degree == 2 ? TwoIsogeny<B>(kernel).Codomain()
                             : degree == 3
                                 ? ThreeIsogeny<B>(kernel).Codomain(kernel)
                                 : FourIsogeny<B>(kernel).Codomain(kernel);
      steps[count++] = {degree, ToWords(curve.A())[0]};
    };
    Finish({.start = start, .kernel = OwnKernel(), .observer = observer});
  }

 private:
  using Pending = std::conditional_t<kHasSpareLanes<B, Wide>,
                                     PendingInLanes<B, Wide>, PendingPoints<B>>;

  static std::array<Point<B>, 3> Projectively(const Triple<B>& x) {
    return {Point<B>::FromAffine(x[0]), Point<B>::FromAffine(x[1]),
            Point<B>::FromAffine(x[2])};
  }

  const KeyGenerationTables<B, kEll>& Tables() const {
    return TablesOf<KeyGenerationTables<B, kEll>>(context_.set);
  }

  Point<B> OwnKernel() const {
    return Tables().ladder->Kernel(Tables().start, ReadSecrets<B>(lanes_));
  }

  Point<B> PeersKernel(const AffineCurve<Fp2<B>>& curve) const {
    if (!lanes_[0]->key.compressed) {
      return ThreePointLadder(curve, Projectively(ReadTriples<B>(lanes_)),
                              ReadSecrets<B>(lanes_),
                              context_.set.SecretBits(kEll));
    }
    const auto basis = NamedBasis<kEll, B>(
        {curve.a, ElligatorU<B>(context_.set)}, ReadHints<B>(lanes_));
    return FoldedKernel<kEll>(curve, basis, ReadScalars<B, kEll>(lanes_),
                              ReadSecrets<B>(lanes_));
  }

  Curve<B> Finish(Walk<B> walk) const {
    walk.above_origin = context_.set.AboveOrigin(kEll);
    return RunWalk<kEll, Pending>(walk, context_.workspace);
  }

  const Context& context_;
  Lanes lanes_;
};

}  // namespace isokex

#endif  // ISOKEX_CORE_SCHEMES_PARTY_H_
