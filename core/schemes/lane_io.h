// Moves numbers between Lanes and field elements. Lanes beyond those given
// repeat the first, so they need no more tries than it, and are then dropped.

#ifndef ISOKEX_CORE_SCHEMES_LANE_IO_H_
#define ISOKEX_CORE_SCHEMES_LANE_IO_H_

#include <array>
#include <cstddef>

#include "core/base/reason.h"
#include "core/compression/recombine.h"
#include "core/curve/montgomery.h"
#include "core/field/fp2.h"
#include "core/field/mask.h"
#include "core/schemes/arithmetic.h"

namespace isokex {

inline Lane& LaneAt(Lanes lanes, size_t index) {
  return *lanes[index < lanes.size() ? index : 0];
}

template <class B, class Field>
auto ReadLanes(Lanes lanes, Field field) {
  PerLane<B, std::decay_t<decltype(field(*lanes[0]))>> out;
  for (size_t i = 0; i < out.size(); ++i) out[i] = field(LaneAt(lanes, i));
  return out;
}

template <class B, class Field>
Fp2<B> ReadFp2(Lanes lanes, Field field) {
  return Fp2From<B>([&](int i) { return field(LaneAt(lanes, i)); });
}

template <class B>
PerLane<B, ScalarWords> ReadSecrets(Lanes lanes) {
  return ReadLanes<B>(lanes, [](const Lane& lane) { return lane.secret; });
}

template <class B>
Fp2<B> ReadCurves(Lanes lanes) {
  return ReadFp2<B>(lanes, [](const Lane& lane) { return lane.key.a; });
}

template <class B>
Triple<B> ReadTriples(Lanes lanes) {
  const auto x = [&](int i) {
    return ReadFp2<B>(lanes, [i](const Lane& lane) { return lane.key.x[i]; });
  };
  return {x(0), x(1), x(2)};
}

template <class B>
PerLane<B, Hints> ReadHints(Lanes lanes) {
  return ReadLanes<B>(lanes, [](const Lane& lane) { return lane.key.hints; });
}

template <class B, int kEll>
Matrices<B, kEll> ReadScalars(Lanes lanes) {
  using S = Scalar<typename B::Prime, kEll>;
  return ReadLanes<B>(lanes, [](const Lane& lane) {
    const auto& [a0, b0, a1, b1] = lane.key.scalars;
    return ScalarMatrix<S>{S(a0), S(b0), S(a1), S(b1)};
  });
}

template <class B, class Field>
void WriteFp2(const Fp2<B>& value, Lanes lanes, Field field) {
  const PerLane<B, Fp2Words> words = ToWords(value);
  for (size_t i = 0; i < lanes.size(); ++i) field(*lanes[i]) = words[i];
}

template <class B>
void WriteValues(const Fp2<B>& value, Lanes lanes) {
  WriteFp2(value, lanes, [](Lane& lane) -> Fp2Words& { return lane.value; });
}

template <class B>
void WriteCurves(const Fp2<B>& a, Lanes lanes) {
  WriteFp2(a, lanes, [](Lane& lane) -> Fp2Words& { return lane.key.a; });
}

template <class B>
void WriteTriples(const Triple<B>& x, Lanes lanes) {
  for (size_t i = 0; i < 3; ++i) {
    WriteFp2(x[i], lanes,
             [i](Lane& lane) -> Fp2Words& { return lane.key.x[i]; });
  }
  for (Lane* lane : lanes) lane->key.compressed = false;
}

// A lane keeps the first fault that it is given.
template <int kLanes>
void Blame(LaneMask<kLanes> faulty, Reason reason, Lanes lanes) {
  for (size_t i = 0; i < lanes.size(); ++i) {
    if (faulty[i] && lanes[i]->fault == Reason::kUnspecified)
      lanes[i]->fault = reason;
  }
}

template <class B>
Mask<B> Blameless(Lanes lanes) {
  return Mask<B>::From(
      [&](int i) { return LaneAt(lanes, i).fault == Reason::kUnspecified; });
}

}  // namespace isokex

#endif  // ISOKEX_CORE_SCHEMES_LANE_IO_H_
