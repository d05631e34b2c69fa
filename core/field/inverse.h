// This file inverts in Fp and Fp2. Zero gives zero, and never disturbs another
// lane.

#ifndef ISOKEX_CORE_FIELD_INVERSE_H_
#define ISOKEX_CORE_FIELD_INVERSE_H_

#include <array>
#include <cstddef>
#include <span>

#include "core/base/words.h"
#include "core/field/divsteps.h"
#include "core/field/fp.h"
#include "core/field/fp2.h"
#include "core/field/mask.h"
#include "core/field/modular.h"

namespace isokex {

// Uses Montgomery's trick across the lanes, so that all share one inversion.
template <class P, size_t kCount>
void InvertIntegers(std::array<typename P::Integer, kCount>& values) {
  using Integer = typename P::Integer;
  constexpr auto times = ReducedProduct<P::kValue>;
  std::array<Integer, kCount> factor, prefix;
  for (size_t i = 0; i < kCount; ++i) {
    factor[i] = values[i];
    factor[i][0] |= IsZeroBit(values[i]);
    prefix[i] = i == 0 ? factor[i] : times(prefix[i - 1], factor[i]);
  }
  // The powers of R that `times` divides by cancel on the way back.
  Integer inverse = Divsteps<P>::Invert(prefix.back());
  for (size_t i = kCount; i-- > 0;) {
    const Integer own = i == 0 ? inverse : times(inverse, prefix[i - 1]);
    if (i > 0) inverse = times(inverse, factor[i]);
    values[i] = SelectWords(IsZeroBit(values[i]), Integer{}, own);
  }
}

template <class B, int kA>
Fp<B> Invert(const Fp<B, kA>& a) {
  PerLane<B, IntegerOf<B>> words = ToWords(a);
  InvertIntegers<typename B::Prime>(words);
  return FromWords<B>(words);
}

template <class B, int kA>
Fp2<B> Invert(const Fp2<B, kA>& a) {
  return Invert(Norm(a)) * Conjugate(a);
}

// Inverts all values with one inversion, and 3M for each. In a lane where any
// value is zero, all become zero.
template <class F>
void InvertAll(std::span<F> values, std::span<F> scratch) {
  scratch[0] = values[0];
  for (size_t i = 1; i < values.size(); ++i)
    scratch[i] = scratch[i - 1] * values[i];
  F inverse = Invert(scratch[values.size() - 1]);
  for (size_t i = values.size() - 1; i > 0; --i) {
    const F rest = inverse * values[i];
    values[i] = inverse * scratch[i - 1];
    inverse = rest;
  }
  values[0] = inverse;
}

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_INVERSE_H_
