// This file has two ways to tell whether candidates for a basis of the
// 3^e3-torsion have full order and are independent. Both serve
// FindElligatorBasisVartime.

#ifndef ISOKEX_CORE_SIDH_COMPRESSION_PROBES_H_
#define ISOKEX_CORE_SIDH_COMPRESSION_PROBES_H_

#include <array>
#include <cstddef>

#include "core/base/secret.h"
#include "core/field/fp2.h"
#include "core/field/mask.h"
#include "core/sidh/compression/cyclotomic.h"
#include "core/sidh/compression/miller_function.h"
#include "core/sidh/compression/pairing.h"
#include "core/sidh/isogeny/affine.h"
#include "core/sidh/isogeny/points.h"

namespace isokex::sidh {

// Returns [(p + 1) / 3]P.
template <class B>
Point<B> ToOrderThree(const AffineCurve<Fp2<B>>& curve, const Point<B>& p) {
  return TimesPower<3>(curve, TimesPower<2>(curve, p, B::Prime::kE2),
                       B::Prime::kE3 - 1);
}

// Multiplies each candidate down to order 3, for a curve on which no point of
// order 3 is known.
template <class B>
class OrderProbe {
 public:
  explicit OrderProbe(const AffineCurve<Fp2<B>>& curve)
      : curve_(curve), u_{Fp2<B>::One(), Fp2<B>::Zero()} {}

  Mask<B> Try(const Point<B>& candidate, Mask<B> seeks_u, Mask<B> seeks_v) {
    const Point<B> low = ToOrderThree(curve_, candidate);
    const Mask<B> taken =
        ~IsZero(low.z) & (seeks_u | (seeks_v & ~SameX(low, u_)));
    u_ = Select(seeks_u, low, u_);
    return taken;
  }

 private:
  const AffineCurve<Fp2<B>>& curve_;
  Point<B> u_;
};

// This probe uses 3-descent. The tangents at two independent points of order 3
// have cubic characters at R that are its coordinates modulo 3. See Naehrig and
// Renes (2019), section 4.3. The tangents lie on the curve `a`, to which `move`
// takes a candidate. Moved points may be secret, so this is constant-time in
// them.
template <class B, class Move>
class DescentProbe {
 public:
  using Tangent = MillerStep<Fp2<B>, 2>;

  DescentProbe(const Fp2<B>& a, const Tangent& first, const Tangent& second,
               const Move& move)
      : a_(a), tangents_{first, second}, move_(move) {}

  Mask<B> Try(const Point<B>& candidate, Mask<B> seeks_u, Mask<B> seeks_v) {
    const AffinePoint<B> r = Lift(a_, move_(candidate).Affine());
    const std::array values = {Reduce(StepValue(tangents_[0], r, r.x)),
                               Reduce(StepValue(tangents_[1], r, r.x))};
    Mask<B> taken;
    if (seeks_u.Any()) {
      const std::array<Trit, 2> own = Characters(values);
      taken = (seeks_u & (own[0].nonzero | own[1].nonzero)) |
              (seeks_v & Differ(Times(own[0], u_[1]), Times(own[1], u_[0])));
      for (size_t i = 0; i < 2; ++i) u_[i] = Choose(seeks_u, own[i], u_[i]);
    } else {
      // With U known, one character gives the determinant.
      const Fp2<B> value =
          Power(values[0], u_[1]) * Conjugate(Power(values[1], u_[0]));
      taken = seeks_v & Characters(std::array{value})[0].nonzero;
    }
    moved_[0] = Select(seeks_u, r, moved_[0]);
    moved_[1] = Select(seeks_v, r, moved_[1]);
    // This is a property of the public curve, and goes into the key's hints.
    return Declassify(taken);
  }

  // Returns U and V after moving, each up to its own sign.
  const PointPair<B>& moved() const { return moved_; }

 private:
  // A Trit is 0, 1 or -1.
  struct Trit {
    Mask<B> nonzero;
    Mask<B> negative;
  };

  static Trit Times(Trit a, Trit b) {
    const Mask<B> nonzero = a.nonzero & b.nonzero;
    return {nonzero, nonzero & (a.negative ^ b.negative)};
  }
  static Mask<B> Differ(Trit a, Trit b) {
    return (a.nonzero ^ b.nonzero) | (a.negative ^ b.negative);
  }
  static Trit Choose(Mask<B> mask, Trit a, Trit b) {
    return {(mask & a.nonzero) | (~mask & b.nonzero),
            (mask & a.negative) | (~mask & b.negative)};
  }
  // Returns value^exponent, up to a factor in Fp, which is always a cube.
  static auto Power(const Fp2<B>& value, Trit exponent) {
    return ConjugateIf(exponent.negative,
                       Select(exponent.nonzero, value, Fp2<B>::One()));
  }

  template <size_t N>
  static std::array<Trit, N> Characters(const std::array<Fp2<B>, N>& values) {
    const std::array<Unitary<B>, N> powers = FinalExponentiation<3>(values);
    std::array<Trit, N> characters;
    for (size_t i = 0; i < N; ++i) {
      const Unitary<B> cube_root =
          UnitaryPower<3>(powers[i], B::Prime::kE3 - 1);
      characters[i] = {~IsZero(cube_root.im), IsOdd(cube_root.im)};
    }
    return characters;
  }

  const Fp2<B>& a_;
  std::array<Tangent, 2> tangents_;
  const Move& move_;
  std::array<Trit, 2> u_;
  PointPair<B> moved_{};
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_COMPRESSION_PROBES_H_
