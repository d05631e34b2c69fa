// This file has the function X25519 of RFC 7748, section 5, for all the lanes
// of a Field at once.

#ifndef ISOKEX_CORE_STANDARD_LANES_LADDER_H_
#define ISOKEX_CORE_STANDARD_LANES_LADDER_H_

#include <cstdint>

#include "core/standard/lanes/block.h"

namespace isokex::x25519 {

// Computes a^(p - 2), which is 0 for 0, in 254S + 11M.
template <class F>
void Invert(typename F::Tight& out, const typename F::Tight& a) {
  using Tight = typename F::Tight;
  // This squares `base` so many times, and multiplies it by `factor`.
  const auto extend = [](const Tight& base, int squarings,
                         const Tight& factor) {
    Tight power;
    F::Square(power, base);
    for (int i = 1; i < squarings; ++i) F::Square(power, power);
    F::Mul(power, power, factor);
    return power;
  };
  Tight square, ninth, eleventh;
  F::Square(square, a);
  ninth = extend(square, 2, a);
  F::Mul(eleventh, ninth, square);
  // The exponent of ones_N is N ones in binary.
  const Tight ones_5 = extend(eleventh, 1, ninth);
  const Tight ones_10 = extend(ones_5, 5, ones_5);
  const Tight ones_20 = extend(ones_10, 10, ones_10);
  const Tight ones_50 = extend(extend(ones_20, 20, ones_20), 10, ones_10);
  const Tight ones_100 = extend(ones_50, 50, ones_50);
  out =
      extend(extend(extend(ones_100, 100, ones_100), 50, ones_50), 5, eleventh);
}

// Each bit costs 5M + 4S and a product with a small number. The names are the
// RFC's.
template <class F>
void RunLadders(Block& block) {
  using Vector = typename F::Vector;
  constexpr uint64_t kA24 = 121665;
  Vector scalar[Block::kWords], words[Block::kWords];
  for (int i = 0; i < Block::kWords; ++i) {
    scalar[i] = *reinterpret_cast<const Vector*>(block.scalar[i]);
    words[i] = *reinterpret_cast<const Vector*>(block.point[i]);
  }
  scalar[0] &= ~uint64_t{7};
  scalar[3] |= uint64_t{1} << 62;

  const typename F::Tight x1 = F::FromWords(words);
  typename F::Tight x2 = F::Small(1), z2 = F::Small(0), x3 = x1, z3 = x2;
  Vector swapped = {};
  for (int place = 254; place >= 0; --place) {
    typename F::Loose a, b, c, d, e;
    typename F::Tight aa, bb, da, cb;
    F::Add(a, x2, z2);
    F::Sub(b, x2, z2);
    F::Add(c, x3, z3);
    F::Sub(d, x3, z3);
    F::Mul(da, d, a);
    F::Mul(cb, c, b);
    // The sum of the two points is the same either way round, so in place of
    // swapping them it is enough to choose the one to double.
    const Vector bit = scalar[place / 64] >> place % 64 & 1;
    const Vector mask = F::MaskOf(bit ^ swapped);
    swapped = bit;
    F::CopyIf(mask, c, a);
    F::CopyIf(mask, d, b);
    F::Square(aa, a);
    F::Square(bb, b);
    F::Add(c, da, cb);
    F::Sub(d, da, cb);
    F::Square(x3, c);
    F::Square(z3, d);
    F::Sub(e, aa, bb);
    F::MulSmallAdd(z2, kA24, e, aa);
    F::Mul(x2, aa, bb);
    F::Mul(z3, z3, x1);
    F::Mul(z2, z2, e);
  }
  // The scalar's last bit is 0, so the points are not left swapped.
  Invert<F>(z3, z2);
  F::Mul(x2, x2, z3);
  F::ToWords(words, x2);
  for (int i = 0; i < Block::kWords; ++i)
    *reinterpret_cast<Vector*>(block.point[i]) = words[i];
}

}  // namespace isokex::x25519

#endif  // ISOKEX_CORE_STANDARD_LANES_LADDER_H_
