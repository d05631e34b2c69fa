// This file moves numbers between the Lanes of arithmetic.h and field elements.
// Idle lanes repeat the first, so that a search needs no more tries for them.

#ifndef ISOKEX_CORE_SIDH_LANES_LANE_IO_H_
#define ISOKEX_CORE_SIDH_LANES_LANE_IO_H_

#include <array>
#include <cstddef>
#include <functional>
#include <type_traits>

#include "core/field/fp2.h"
#include "core/field/mask.h"
#include "core/sidh/arithmetic.h"
#include "core/sidh/compression/recombine.h"
#include "core/sidh/isogeny/points.h"

namespace isokex::sidh {

// Puts a part of each value in every lane of B.
template <class B, class T, class Part = std::identity>
auto FillLanes(const Lanes<T>& values, Part part = {}) {
  PerLane<B, std::decay_t<std::invoke_result_t<Part, const T&>>> out;
  for (size_t i = 0; i < out.size(); ++i)
    out[i] = std::invoke(part, values[i < values.size() ? i : 0]);
  return out;
}

// Collects the values of the first `count` lanes, from a function of the lane.
template <class ValueOfLane>
auto CollectLanes(size_t count, ValueOfLane value) {
  Lanes<decltype(value(0))> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = value(static_cast<int>(i));
  return values;
}

template <class B>
PairOf<B> Narrowed(const Fp2Words& value) {
  return value.Resized<B::Prime::kWords>();
}

template <class B>
Fp2<B> LoadConstant(const Fp2Words& value) {
  return Constant2<B>(Narrowed<B>(value));
}

template <class B>
XTriple<B> LoadConstant(const TripleWords& x) {
  return {LoadConstant<B>(x[0]), LoadConstant<B>(x[1]), LoadConstant<B>(x[2])};
}

template <class B, class T, class Part = std::identity>
Fp2<B> LoadFp2(const Lanes<T>& values, Part part = {}) {
  return Fp2From<B>([&](size_t lane) {
    return Narrowed<B>(
        std::invoke(part, values[lane < values.size() ? lane : 0]));
  });
}

template <class B, class T, class Part = std::identity>
XTriple<B> LoadTriples(const Lanes<T>& values, Part part = {}) {
  const auto x = [&](int i) {
    return LoadFp2<B>(values, [&](const T& value) -> const Fp2Words& {
      return std::invoke(part, value)[i];
    });
  };
  return {x(0), x(1), x(2)};
}

template <class B, int kEll, class Key>
Matrices<B, kEll> LoadScalars(const Lanes<Key>& keys) {
  using S = Scalar<typename B::Prime, kEll>;
  return FillLanes<B>(keys, [](const Key& key) {
    const auto& [a0, b0, a1, b1] = key.scalars;
    return ScalarMatrix<S>{S(a0), S(b0), S(a1), S(b1)};
  });
}

template <class B>
Lanes<Fp2Words> StoreFp2(const Fp2<B>& value, size_t count) {
  const PerLane<B, PairOf<B>> words = ToWords(value);
  return CollectLanes(count, [&](int lane) {
    return words[lane].template Resized<kFpWords>();
  });
}

template <class B>
Lanes<TripleWords> StoreTriples(const XTriple<B>& x, size_t count) {
  const std::array words = {StoreFp2(x[0], count), StoreFp2(x[1], count),
                            StoreFp2(x[2], count)};
  return CollectLanes(count, [&](int lane) {
    return TripleWords{words[0][lane], words[1][lane], words[2][lane]};
  });
}

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_LANES_LANE_IO_H_
