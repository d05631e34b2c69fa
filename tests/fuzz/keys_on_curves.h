// Plain keys that no edit of bytes would reach: their points are the fuzzer's
// choice, but lie on a real supersingular curve.

#ifndef ISOKEX_TESTS_FUZZ_KEYS_ON_CURVES_H_
#define ISOKEX_TESTS_FUZZ_KEYS_ON_CURVES_H_

#include <fuzzer/FuzzedDataProvider.h>

#include "core/base/words.h"
#include "core/field/fp2.h"
#include "core/field/portable/portable.h"
#include "core/field/roots.h"
#include "core/sidh/arithmetic.h"
#include "core/sidh/isogeny/affine.h"
#include "core/sidh/isogeny/points.h"
#include "core/sidh/key_codec.h"
#include "core/sidh/parameter_set.h"

namespace isokex::sidh {

// On the curve with this A, or on its twist. Each point is mostly left with an
// order near that of an honest key of `owner`.
template <class P>
Bytes KeyOnCurve(const ParameterSet& set, int owner, ByteView a_bytes,
                 FuzzedDataProvider& input) {
  using B = Portable<P>;
  Fp2Words a_words;
  ReadFp2(set, a_bytes, a_words);
  const AffineCurve<Fp2<B>> curve(Constant2<B>(a_words.Resized<P::kWords>()));
  const bool twist = input.ConsumeIntegralInRange(0, 7) == 7;

  const auto point = [&](uint64_t start) {
    Point<B> p;
    do {
      p = Point<B>::FromAffine(Constant2<B>({{start++}, {1}}));
    } while (IsOnCurveVartime(curve.a, p).All() == twist);
    const auto count = [&](int ell) {
      const int honest = ell == owner ? P::Exponent(ell) : 0;
      return input.PickValueInArray({honest, honest, honest, 0, 1,
                                     P::Exponent(ell) - 1, P::Exponent(ell)});
    };
    p = TimesPower<2>(curve, p, count(2));
    return TimesPower<3>(curve, p, count(3)).Affine();
  };
  const Fp2<B> p = point(input.ConsumeIntegral<uint8_t>());
  const Fp2<B> q = point(input.ConsumeIntegral<uint8_t>() + 300);

  // x(P - Q) is a root of a quadratic.
  const Fp2<B> middle = BiquadraticTerm(curve.a, p, q);
  const Fp2<B> gap = Square(p - q);
  const Fp2<B> root =
      SquareRoot(Reduce(Square(middle) - gap * Square(p * q - Fp2<B>::One())));
  const Fp2<B> difference = (middle + root) * Invert(gap);
  const auto words = [](const Fp2<B>& x) {
    return ToWords(x)[0].template Resized<kFpWords>();
  };
  return WritePlainKey(set, {words(p), words(q), words(difference)});
}

}  // namespace isokex::sidh

#endif  // ISOKEX_TESTS_FUZZ_KEYS_ON_CURVES_H_
