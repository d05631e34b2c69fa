// The field and curve layers on primes that are nothing like SIDH's.
// primes/BUILD says what each of them exercises.

#include <array>

#include "core/curve/ladder.h"
#include "core/curve/montgomery.h"
#include "gtest/gtest.h"
#include "tests/core/primes/p1020.h"
#include "tests/core/primes/p127.h"
#include "tests/core/primes/p2047.h"
#include "tests/core/primes/p2048.h"
#include "tests/core/primes/p4.h"
#include "tests/core/primes/p511.h"
#include "tests/core/primes/p698.h"
#include "tests/core/support/field_checks.h"

namespace isokex {
namespace {

// Headroom costs these neither a word nor a limb.
static_assert(P511::kWords == 8 && Avx512Ifma<P511>::kLimbs == 10);
static_assert(P2047::kWords == 32 && Avx512Ifma<P2047>::kLimbs == 40);
static_assert(P4::kNonResidue == 2 && P2048::kNonResidue > 2);

// Long primes are slow to compile, so each kind of back end takes only those
// that reach other code in it.
using Backends = testing::Types<
#ifdef __x86_64__
    OnAdx<P4>, OnAdx<P127>, OnAdx<P511>, OnAdx<P698>, OnAdx<P1020>,
    OnAdx<P2048>, OnIfma<P511>, OnIfma<P1020>, OnIfma<P2047>,
#else
    OnArm64<P4>, OnArm64<P127>, OnArm64<P511>, OnArm64<P698>, OnArm64<P1020>,
    OnArm64<P2047>, OnArm64<P2048>,
#endif
    On<Portable<P4>>, On<Portable<P511>>, On<Portable<P2047>>,
    On<Portable<P2048>>, On<EmulatedIfma<P4>>, On<EmulatedIfma<P127>>,
    On<EmulatedIfma<P1020>>, On<EmulatedIfma<P2047>>, On<EmulatedIfma<P698>>>;
TYPED_TEST_SUITE(FieldTest, Backends);

TYPED_TEST(FieldTest, AgreesWithOpenSsl) { this->CheckField(96); }

using Multiplier = std::array<Words<1>, 1>;

template <class F>
class CurveTest : public testing::Test {
 protected:
  using B = typename F::Backend;

  static F Number(uint64_t n) { return Constant<B>({n}) * F::One(); }

  // Some element, which over Fp2 is not real.
  static F Element(uint64_t n) {
    F element = Number(n);
    if constexpr (requires { element.im; }) element.im = Constant<B>({n + 1});
    return element;
  }

  XPoint<F> Times(uint64_t k) const {
    return MontgomeryLadder(curve_, x_, Multiplier{{{k}}}, 20);
  }

  AffineCurve<F> curve_{Element(11)};
  F x_ = Element(5);
};

using Fields = testing::Types<Fp<Portable<P511>>, Fp2<Portable<P127>>,
                              Fp<Portable<P2047>>, Fp2<Portable<P2048>>>;
TYPED_TEST_SUITE(CurveTest, Fields);

TYPED_TEST(CurveTest, FollowsTheAffineFormulas) {
  const auto n = this->Number;
  const TypeParam a = this->curve_.a, x = this->x_;
  const auto doubled = Double(this->curve_, XPoint<TypeParam>::FromAffine(x));
  EXPECT_TRUE(Equal(doubled.Affine() * n(4) * CurveEquation(a, x),
                    Square(Square(x) - n(1)))
                  .All());
  const TypeParam base = Reduce(Square(a) - n(3));
  EXPECT_TRUE(
      Equal(JFraction(Projective(this->curve_)).Affine() * (Square(a) - n(4)),
            n(256) * Square(base) * base)
          .All());
  EXPECT_TRUE(Equal(Projective(this->curve_).A(), a).All());
}

TYPED_TEST(CurveTest, TheLaddersAndFormulasAgree) {
  const auto& curve = this->curve_;
  const auto p = XPoint<TypeParam>::FromAffine(this->x_);
  EXPECT_TRUE(SameX(TimesPower<3>(curve, TimesPower<2>(curve, p, 5), 4),
                    this->Times(32 * 81))
                  .All());
  EXPECT_FALSE(SameX(this->Times(7), this->Times(8)).Any());
  const std::array basis = {this->Times(10), this->Times(3), this->Times(7)};
  EXPECT_TRUE(
      SameX(ThreePointLadder(curve, Normalize(basis), Multiplier{{{1234}}}, 11),
            this->Times(10 + 1234 * 3))
          .All());
  EXPECT_TRUE(Equal(CurveThrough(Normalize(basis)), curve.a).All());
  const auto over_powers = [&]<int kEll>() {
    std::vector powers = {basis[1]};
    while (powers.size() < 11)
      powers.push_back(TimesEll<kEll>(curve, powers.back()));
    return LadderOverPowers<kEll, TypeParam>(powers, basis[0], basis[2],
                                             Multiplier{{{1234}}});
  };
  EXPECT_TRUE(
      SameX(over_powers.template operator()<2>(), this->Times(10 + 1234 * 3))
          .All());
  EXPECT_TRUE(
      SameX(over_powers.template operator()<3>(), this->Times(10 + 1234 * 3))
          .All());
}

}  // namespace
}  // namespace isokex
