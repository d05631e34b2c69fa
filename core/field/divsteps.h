// This file inverts an integer modulo p in constant time, by the division steps
// of Bernstein and Yang (2019), 62 at a time. That is several times faster than
// a power.

#ifndef ISOKEX_CORE_FIELD_DIVSTEPS_H_
#define ISOKEX_CORE_FIELD_DIVSTEPS_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/base/secret.h"
#include "core/base/words.h"
#include "core/field/modular.h"

namespace isokex {

template <class P>
class Divsteps {
 public:
  using Integer = typename P::Integer;

  // The integer must be below p. Zero gives zero.
  static Integer Invert(const Integer& a) {
    // Throughout, f = d a and g = e a mod p.
    // In the end g is 0, and f is 1 or -1.
    Signed f = kModulus, g = Split(a), d{}, e{1};
    int64_t twice_delta = 1;
    for (int batch = 0; batch < kBatches; ++batch) {
      const Matrix m = Steps(twice_delta, f[0], g[0]);
      const Signed next_f = Combine(m.u, f, m.v, g, 0);
      g = Combine(m.q, f, m.r, g, 0);
      f = next_f;
      const Signed next_d = CombineModP(m.u, d, m.v, e);
      e = CombineModP(m.q, d, m.r, e);
      d = next_d;
    }
    // This moves d from (-2p, p) into [0, p), with the sign of f.
    d = Scale(d, 1, IsNegative(d));
    d = Scale(d, 1 - 2 * IsNegative(f), 0);
    return Join(Scale(d, 1, IsNegative(d)));
  }

 private:
  static constexpr int kStep = 62;
  static constexpr int64_t kMask = (int64_t{1} << kStep) - 1;
  // This is Wuille's bound on the number of steps, when delta starts at 1/2.
  static constexpr int kBatches =
      (45907 * P::kBits + 26313) / 19929 / kStep + 1;
  static constexpr size_t kLimbs = (P::kBits + 2) / kStep + 1;

  // These are limbs of kStep bits, of which the top one has the sign.
  using Signed = std::array<int64_t, kLimbs>;

  // 2^kStep (f, g) becomes (u f + v g, q f + r g).
  struct Matrix {
    int64_t u = 1, v = 0, q = 0, r = 1;
  };

  static constexpr Signed Split(const Integer& n) {
    Signed limbs{};
    for (size_t i = 0; i < kLimbs; ++i) {
      limbs[i] = static_cast<int64_t>(BitsAt(n, kStep * i, kStep));
    }
    return limbs;
  }
  static constexpr Signed kModulus = Split(P::kValue);

  static Integer Join(const Signed& limbs) {
    Words<P::kWords + 2> n{};
    for (size_t i = 0; i < kLimbs; ++i) {
      const DoubleWord bits = static_cast<DoubleWord>(limbs[i])
                              << kStep * i % 64;
      n[kStep * i / 64] |= static_cast<uint64_t>(bits);
      n[kStep * i / 64 + 1] |= static_cast<uint64_t>(bits >> 64);
    }
    return Resize<P::kWords>(n);
  }

  static int64_t MaskOf(uint64_t bit) {
    return static_cast<int64_t>(WordMask(bit));
  }
  static int64_t IsNegative(const Signed& a) {
    return -MaskOf(static_cast<uint64_t>(a.back()) >> 63);
  }

  // It needs only the low bits of f and g.
  static Matrix Steps(int64_t& twice_delta, uint64_t f, uint64_t g) {
    Matrix m;
    for (int i = 0; i < kStep; ++i) {
      const int64_t odd = MaskOf(g & 1);
      const int64_t positive =
          MaskOf(static_cast<uint64_t>(-twice_delta) >> 63);
      const int64_t swap = odd & positive;
      // An odd g gains f, or for a swap loses it and leaves its old value in f.
      g += ((f ^ positive) - positive) & odd;
      m.q += ((m.u ^ positive) - positive) & odd;
      m.r += ((m.v ^ positive) - positive) & odd;
      f += g & swap;
      m.u = 2 * (m.u + (m.q & swap));
      m.v = 2 * (m.v + (m.r & swap));
      g >>= 1;
      twice_delta = ((twice_delta ^ swap) - swap) + 2;
    }
    return m;
  }

  // Returns (x a + y b + z p) / 2^kStep, which the caller makes exact.
  static Signed Combine(int64_t x, const Signed& a, int64_t y, const Signed& b,
                        int64_t z) {
    Signed out;
    __int128 sum = 0;
    for (size_t i = 0; i < kLimbs; ++i) {
      sum +=
          __int128{x} * a[i] + __int128{y} * b[i] + __int128{z} * kModulus[i];
      if (i > 0) out[i - 1] = static_cast<int64_t>(sum) & kMask;
      sum >>= kStep;
    }
    out.back() = static_cast<int64_t>(sum);
    return out;
  }

  // Returns (x a + y b) / 2^kStep mod p. All three lie in (-2p, p).
  static Signed CombineModP(int64_t x, const Signed& a, int64_t y,
                            const Signed& b) {
    constexpr uint64_t kInverse = InverseModWord(kModulus[0]);
    const int64_t raise = x * IsNegative(a) + y * IsNegative(b);
    const uint64_t low =
        static_cast<uint64_t>(x) * a[0] + static_cast<uint64_t>(y) * b[0];
    const auto excess = static_cast<int64_t>((low * kInverse + raise) & kMask);
    return Combine(x, a, y, b, raise - excess);
  }

  // Returns x a + z p, for x and z of -1, 0 or 1.
  static Signed Scale(const Signed& a, int64_t x, int64_t z) {
    Signed out;
    int64_t sum = 0;
    for (size_t i = 0; i < kLimbs; ++i) {
      sum = (sum >> kStep) + x * a[i] + z * kModulus[i];
      out[i] = i + 1 < kLimbs ? sum & kMask : sum;
    }
    return out;
  }
};

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_DIVSTEPS_H_
