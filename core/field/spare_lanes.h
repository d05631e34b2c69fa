// Moves values between a single operation, on the one-lane back end B, and the
// lanes of a back end Wide that would otherwise be idle. Constant-time.

#ifndef ISOKEX_CORE_FIELD_SPARE_LANES_H_
#define ISOKEX_CORE_FIELD_SPARE_LANES_H_

#include <array>
#include <cstddef>

#include "core/field/fp2.h"
#include "core/field/mask.h"

namespace isokex {

// An operation that has no lanes to spare names its own back end as Wide.
template <class B, class Wide>
inline constexpr bool kHasSpareLanes = Wide::kLanes > B::kLanes;

// Lane i holds values[i % N].
template <class Wide, class B, int kA, size_t N>
Fp2<Wide> Spread(const std::array<Fp2<B, kA>, N>& values) {
  static_assert(B::kLanes == 1 && N <= Wide::kLanes);
  std::array<PairOf<B>, N> words;
  for (size_t i = 0; i < N; ++i) words[i] = ToWords(values[i])[0];
  return Fp2From<Wide>([&](int lane) { return words[lane % N]; });
}

// The first N lanes.
template <class B, size_t N, class Wide, int kA>
std::array<Fp2<B, kA>, N> Collect(const Fp2<Wide, kA>& lanes) {
  const PerLane<Wide, PairOf<Wide>> words = ToWords(lanes);
  std::array<Fp2<B, kA>, N> values;
  for (size_t i = 0; i < N; ++i) values[i] = Constant2<B>(words[i]);
  return values;
}

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_SPARE_LANES_H_
