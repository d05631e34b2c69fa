// This file has the products of TwinBackend, for any instructions. Each deals
// its factors out to the four pairs of lanes, and then multiplies in Fp.

#ifndef ISOKEX_CORE_FIELD_TWIN_TWIN_KERNELS_H_
#define ISOKEX_CORE_FIELD_TWIN_TWIN_KERNELS_H_

#include <cstddef>
#include <cstdint>

#include "core/field/avx512/vector_kernels.h"
#include "core/field/bounds.h"
#include "core/field/twin/twin_backend.h"

namespace isokex {

template <class P, class Simd>
class TwinKernels {
 public:
  using Backend = TwinBackend<P, Simd>;
  using Limbs = typename Backend::Limbs;
  using WideLimbs = typename Backend::Wide::Limbs;
  using In = typename Backend::In;
  using Out = typename Backend::Out;

  static void Spread(WideLimbs& out, const Limbs& a) {
    Plain::Carry(Plain::Write(out), [&](size_t i) { return Everywhere(a, i); });
  }

  // Computes a0 (b0, b1) + a1 (-b1, b0).
  [[gnu::always_inline]] static void TwoProducts2(Out ab, Out cd, In a, In b,
                                                  In c, In d) {
    const auto re = Halves(b.re, d.re), im = Halves(b.im, d.im);
    Vector term[2 * kN];
    Product(term, Halves(a.im, c.im), [&](size_t i) {
      return Parts(Simd::Sub(Offset(i), im(i)), re(i));
    });
    WideLimbs all;
    MulReduce(
        all, Halves(a.re, c.re), [&](size_t i) { return Parts(re(i), im(i)); },
        [&](size_t i) { return term[i]; });
    Separate(ab, cd, all);
  }

  // Here each half takes one of those two terms.
  [[gnu::always_inline]] static void Mul2(Out ab, In a, In b) {
    alignas(64) static constexpr uint64_t kOtherHalf[] = {4, 5, 6, 7,
                                                          0, 1, 2, 3};
    const auto straight = Halves(b.re, b.im), crossed = Halves(b.im, b.re);
    Vector terms[2 * kN];
    Product(terms, Halves(a.re, a.im), [&](size_t i) {
      const Vector first = straight(i);
      return Parts(Simd::Blend(0x0f, first, Simd::Sub(Offset(i), first)),
                   crossed(i));
    });
    WideLimbs all;
    Plain::Reduce(all, [&](size_t i) {
      return Simd::Add(
          terms[i],
          Simd::Permute(terms[i], Simd::Load(kOtherHalf, 8), terms[i]));
    });
    Backend::TakePair(ab.re, all, 0);
    Backend::TakePair(ab.im, all, 1);
  }

  // Computes (a0 + a1, a0 + a0) (a0 - a1, a1).
  [[gnu::always_inline]] static void TwoSquares2(Out aa, Out bb, In a, In b) {
    const auto re = Halves(a.re, b.re), im = Halves(a.im, b.im);
    WideLimbs all;
    MulReduce(
        all, [&](size_t i) { return Simd::Add(re(i), Parts(im(i), re(i))); },
        [&](size_t i) {
          return Parts(Simd::Add(re(i), Simd::Sub(Offset(i), im(i))), im(i));
        },
        [](size_t) { return Simd::Splat(0); });
    Separate(aa, bb, all);
  }

 private:
  using Plain = VectorKernels<P, Simd>;
  using Vector = typename Simd::Vector;
  static constexpr size_t kN = Backend::kLimbs;

  // These two are Plain's, for factors that are functions which give columns.
  template <class A, class B>
  [[gnu::always_inline]] static void Product(Vector* __restrict out, A a, B b) {
    Vector factor[kN];
    Plain::Carry(factor, b);
    Plain::template Schoolbook<kN>(out, Plain::CarriedRows(a), factor);
  }
  template <class A, class B, class Column>
  [[gnu::always_inline]] static void MulReduce(WideLimbs& out, A a, B b,
                                               Column plus) {
    Vector factor[kN];
    Plain::Carry(factor, b);
    Plain::Interleaved(out, Plain::CarriedRows(a), factor, plus);
  }

  [[gnu::always_inline]] static Vector Offset(size_t i) {
    static constexpr auto kOffset =
        Backend::FromInteger(P::Multiple(kMaxFactor));
    return Simd::Splat(kOffset.limb[i]);
  }
  [[gnu::always_inline]] static Vector Everywhere(const Limbs& a, size_t i) {
    return Simd::SplatPair(reinterpret_cast<const uint64_t*>(&a.limb[i]));
  }

  // The lower half of a vector serves the first result, and the upper half the
  // second. In each, the real part comes before the imaginary one.
  static auto Halves(const Limbs& first, const Limbs& second) {
    return [&](size_t i) {
      return Simd::Blend(0x0f, Everywhere(first, i), Everywhere(second, i));
    };
  }
  [[gnu::always_inline]] static Vector Parts(const Vector& re,
                                             const Vector& im) {
    return Simd::Blend(0x33, re, im);
  }

  [[gnu::always_inline]] static void Separate(Out first, Out second,
                                              const WideLimbs& all) {
    Backend::TakePair(first.re, all, 0);
    Backend::TakePair(first.im, all, 1);
    Backend::TakePair(second.re, all, 2);
    Backend::TakePair(second.im, all, 3);
  }
};

template <class P, class Simd>
void TwinBackend<P, Simd>::Spread(typename Wide::Limbs& out, const Limbs& a) {
  TwinKernels<P, Simd>::Spread(out, a);
}

template <class P, class Simd>
void TwinBackend<P, Simd>::TwoProducts2(Out ab, Out cd, In a, In b, In c,
                                        In d) {
  TwinKernels<P, Simd>::TwoProducts2(ab, cd, a, b, c, d);
}

template <class P, class Simd>
void TwinBackend<P, Simd>::Mul2(Limbs& re, Limbs& im, const Limbs& a0,
                                const Limbs& a1, const Limbs& b0,
                                const Limbs& b1) {
  TwinKernels<P, Simd>::Mul2({re, im}, {a0, a1}, {b0, b1});
}

template <class P, class Simd>
void TwinBackend<P, Simd>::TwoSquares2(Out aa, Out bb, In a, In b) {
  TwinKernels<P, Simd>::TwoSquares2(aa, bb, a, b);
}

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_TWIN_TWIN_KERNELS_H_
