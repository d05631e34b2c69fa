// This file has the two ways in which a Party makes its own public key in
// compressed form.

#ifndef ISOKEX_CORE_SIDH_LANES_OWN_KEY_COMPRESSION_H_
#define ISOKEX_CORE_SIDH_LANES_OWN_KEY_COMPRESSION_H_

#include <array>

#include "core/base/secret.h"
#include "core/sidh/arithmetic.h"
#include "core/sidh/isogeny/dual.h"
#include "core/sidh/isogeny/points.h"
#include "core/sidh/lanes/key_compressor.h"
#include "core/sidh/lanes/lane_io.h"
#include "core/sidh/lanes/party.h"

namespace isokex::sidh {

// Carries no points along the walk, and pairs on the starting curve instead.
// See Naehrig and Renes (2019).
struct CompressThroughDual {
  template <class Parts, class B, int kEll>
  static Lanes<OwnCompressedKey> Run(const Party<Parts, B, kEll>& party,
                                     Scale scale) {
    Walk<B> walk = party.OwnWalk();
    const Lanes<Fp2Words> kernel_xs =
        StoreFp2(walk.kernel.Affine(), party.count());
    DualWalk<B, kEll> dual(party.context().workspace);
    walk.on_kernel = [&](int degree, const Point<B>& step) {
      dual.Record(degree, step);
    };
    const Curve<B> curve = party.WalkFromStart(walk);
    Lanes<Fp2Words> curves = StoreFp2(curve.A(), party.count());
    // The curve is part of the public key.
    for (Fp2Words& a : curves) a = Declassify(a);
    const auto keys =
        KeyCompressor<Parts, B, OtherEll(kEll)>(party.context(), curves)
            .CompressOwnVartime(dual, scale);
    return CollectLanes(party.count(), [&](int lane) {
      return OwnCompressedKey{keys[lane], kernel_xs[lane]};
    });
  }
};

// Makes the plain key, and compresses it as anyone could. It serves no SIKE
// suite, so it has only the usual scale and leaves kernel_x zero.
struct CompressPlainKey {
  template <class Parts, class B, int kEll>
  static Lanes<OwnCompressedKey> Run(const Party<Parts, B, kEll>& party,
                                     Scale /*scale*/) {
    Lanes<TripleWords> plain = party.Generate();
    // It is the public key.
    for (TripleWords& x : plain) x = Declassify(x);
    const XTriple<B> key = LoadTriples<B>(plain);
    const Lanes<Fp2Words> curves = StoreFp2(CurveThrough(key), party.count());
    const auto keys =
        KeyCompressor<Parts, B, OtherEll(kEll)>(party.context(), curves)
            .CompressVartime(key);
    return CollectLanes(party.count(),
                        [&](int lane) { return OwnCompressedKey{keys[lane]}; });
  }
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_LANES_OWN_KEY_COMPRESSION_H_
