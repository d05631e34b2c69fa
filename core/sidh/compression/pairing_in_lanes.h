// The four pairings of a single key, side by side in spare lanes.

#ifndef ISOKEX_CORE_SIDH_COMPRESSION_PAIRING_IN_LANES_H_
#define ISOKEX_CORE_SIDH_COMPRESSION_PAIRING_IN_LANES_H_

#include <array>
#include <cstddef>
#include <vector>

#include "core/field/fp2.h"
#include "core/field/mask.h"
#include "core/field/spare_lanes.h"
#include "core/sidh/compression/cyclotomic.h"
#include "core/sidh/compression/miller_function.h"
#include "core/sidh/compression/pairing.h"
#include "core/sidh/isogeny/affine.h"

namespace isokex::sidh {

// The lanes follow PairingValues: two for each function, one at each point.
inline size_t FunctionOfLane(int lane) { return lane / 2 % 2; }

template <class Wide>
struct CoefficientOfEach {
  typename Wide::Stored of[2];
};

template <class Wide>
Fp<Wide> LoadCoefficient(const CoefficientOfEach<Wide>& coefficient) {
  Fp<Wide> first = Fp<Wide>::Broadcast(coefficient.of[0]);
  Fp<Wide> second = Fp<Wide>::Broadcast(coefficient.of[1]);
  SwapIf(Mask<Wide>::From(FunctionOfLane), first, second);
  return first;
}

// Two functions over the subfield, which it also keeps as one function on Wide.
template <class B, class Wide, int kEll>
class FunctionsInLanes {
 public:
  using Function = typename SubfieldMillerTable<B, kEll>::Function;

  explicit FunctionsInLanes(const std::array<Function, 2>& functions)
      : functions_(functions), middle_(functions[0].middle.size()) {
    const auto& [p, q] = functions;
    for (size_t i = 0; i < middle_.size(); ++i) {
      for (size_t c = 0; c < kEll; ++c)
        middle_[i][c] = {Widen(p.middle[i][c]), Widen(q.middle[i][c])};
    }
    both_ = {Merge(p.first, q.first), middle_, Merge(p.last, q.last),
             Mask<Wide>::From([&](int lane) {
               return functions[FunctionOfLane(lane)].twisted[0];
             })};
  }
  FunctionsInLanes(const FunctionsInLanes&) = delete;

  const Function& operator[](size_t which) const { return functions_[which]; }

  friend PairingValues<B> PairWithBasis(const FunctionsInLanes& points,
                                        const PointPair<B>& basis) {
    const AffinePoint<B> v = basis[1], minus_u = -basis[0];
    const AffinePoint<Wide> at = {Spread<Wide>(std::array{v.x, minus_u.x}),
                                  Spread<Wide>(std::array{v.y, minus_u.y})};
    return Collect<B, 4>(
        FinalExponentiation<kEll>(std::array{MillerLoop(points.both_, at)})[0]);
  }

 private:
  static typename Wide::Stored Widen(const typename B::Stored& a) {
    return Constant<Wide>(ToWords(Fp<B>::Broadcast(a))[0]).Extract(0);
  }

  template <size_t N>
  static std::array<Fp2<Wide>, N> Merge(const std::array<Fp2<B>, N>& p,
                                        const std::array<Fp2<B>, N>& q) {
    std::array<Fp2<Wide>, N> step;
    for (size_t c = 0; c < N; ++c)
      step[c] = Spread<Wide>(std::array{p[c], p[c], q[c], q[c]});
    return step;
  }

  std::array<Function, 2> functions_;
  std::vector<MillerStep<CoefficientOfEach<Wide>, kEll>> middle_;
  MillerFunction<Wide, kEll, CoefficientOfEach<Wide>> both_;
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_COMPRESSION_PAIRING_IN_LANES_H_
