// This file finds the entangled basis of the 2^e2-torsion (Zanon, Simplicio,
// Pereira, Doliskani and Barreto, 2018), with x(U) = -A / (1 + 2 i r^2) and
// x(V) = -x(U) - A. The points keep their cofactor. Everything here follows
// from the public curve.

#ifndef ISOKEX_CORE_SIDH_COMPRESSION_BASIS2_H_
#define ISOKEX_CORE_SIDH_COMPRESSION_BASIS2_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/words.h"
#include "core/field/fp2.h"
#include "core/field/legendre.h"
#include "core/field/mask.h"
#include "core/sidh/compression/hints.h"
#include "core/sidh/isogeny/points.h"

namespace isokex::sidh {

// Returns the r that a key's hints name. The first 17 indices go through the r
// that make x(U) a non-square. Later ones take every integer after the last of
// those, as Microsoft's library does beyond its table.
template <class P>
uint64_t EntangledR(const Hints& hints) {
  constexpr size_t kListed = 17;
  static const auto* const lists = [] {
    auto* found = new std::array<std::vector<uint64_t>, 2>;
    for (uint64_t r = 1;
         (*found)[0].size() < kListed || (*found)[1].size() < kListed; ++r) {
      const typename P::Integer norm = {1 + 4 * r * r * r * r};
      (*found)[IsSquareVartime(norm, P::kValue) ? 0 : 1].push_back(r);
    }
    return found;
  }();
  const std::vector<uint64_t>& list = (*lists)[hints.first & 1];
  return hints.second < kListed
             ? list[hints.second]
             : list[kListed - 1] + hints.second - (kListed - 1);
}

template <class B>
Point<B> EntangledU(const Fp2<B>& a, const PerLane<B, Hints>& hints) {
  return {Reduce(-a), Fp2From<B>([&](int lane) {
            const uint64_t r = EntangledR<typename B::Prime>(hints[lane]);
            return PairOf<B>{{1}, {2 * r * r}};
          })};
}

// Returns U, V and U - V. See Naehrig and Renes (2019), section 4.2.
template <class B>
std::array<Point<B>, 3> EntangledBasis(const Fp2<B>& a,
                                       const PerLane<B, Hints>& hints) {
  const Point<B> u = EntangledU(a, hints);
  const Point<B> v = {Reduce(a - a * u.z), u.z};
  const Fp2<B> one_plus_t = Fp2From<B>([&](int lane) {
    const uint64_t r = EntangledR<typename B::Prime>(hints[lane]);
    return PairOf<B>{{1 + r}, {r}};
  });
  return {u,
          v,
          {u.x * (Square(u.z) - u.x * v.x) * Square(one_plus_t),
           u.z * Square(u.x - v.x)}};
}

// On a supersingular curve, the multiple of U - V of order 4 has x = 1 or -1.
// Returns whether it is 1. Then the Tate pairing of the two is trivial, and for
// this basis that pairing is the quadratic character of (1 + i) r x(U) - 1.
template <class B>
Mask<B> DifferenceLiesAboveOneVartime(const Fp2<B>& a,
                                      const PerLane<B, Hints>& hints) {
  const Point<B> u = EntangledU(a, hints);
  const Fp2<B> t = Fp2From<B>([&](int lane) {
    const uint64_t r = EntangledR<typename B::Prime>(hints[lane]);
    return PairOf<B>{{r}, {r}};
  });
  return IsSquareVartime((t * u.x - u.z) * u.z);
}

// Returns whether the hints name a basis. By 2-descent, U has full order, and V
// is independent of it, exactly if U is on the curve and its x is no square.
// Then U + V is the one that lies above (0, 0).
template <class B>
Mask<B> NamesEntangledBasisVartime(const Fp2<B>& a,
                                   const PerLane<B, Hints>& hints,
                                   Mask<B> wanted = Mask<B>::Full()) {
  const Point<B> u = EntangledU(a, hints);
  const Mask<B> on_curve = IsOnCurveVartime(a, u, wanted);
  return on_curve & ~IsSquareVartime(u.x * u.z, on_curve);
}

// Writes the first hints that name a basis, and returns the lanes that have
// any.
template <class B>
Mask<B> FindEntangledBasisVartime(const Fp2<B>& a, PerLane<B, Hints>& hints) {
  const Mask<B> square = IsSquareVartime(a);
  Mask<B> found;
  for (int index = 0; index <= kLastBasisTry && !found.All(); ++index) {
    for (int lane = 0; lane < B::kLanes; ++lane) {
      if (!found[lane])
        hints[lane] = {static_cast<uint8_t>(square[lane]),
                       static_cast<uint8_t>(index)};
    }
    found = found | NamesEntangledBasisVartime(a, hints, ~found);
  }
  return found;
}

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_COMPRESSION_BASIS2_H_
