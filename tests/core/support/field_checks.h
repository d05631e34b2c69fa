// Checks a back end's arithmetic against OpenSSL's integers, on seeded values
// that lean on the edges: 0, p - 1, all-ones limbs, long carries and the
// largest unreduced operands.

#ifndef ISOKEX_TESTS_CORE_SUPPORT_FIELD_CHECKS_H_
#define ISOKEX_TESTS_CORE_SUPPORT_FIELD_CHECKS_H_

#include <openssl/bn.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include <algorithm>
#include <cmath>
#include <memory>
#include <random>

#include "core/backends/fields.h"
#include "core/base/words.h"
#include "core/field/adx/adx.h"
#include "core/field/avx512/vector_backend.h"
#include "core/field/bounds.h"
#include "core/field/environment.h"
#include "core/field/fp.h"
#include "core/field/fp2.h"
#include "core/field/inverse.h"
#include "core/field/legendre.h"
#include "core/field/portable/portable.h"
#include "core/field/prime.h"
#include "core/field/product_sum.h"
#include "core/field/roots.h"
#include "core/field/two_products.h"
#include "core/suite.h"
#include "gtest/gtest.h"
#include "tests/core/support/emulated_instructions.h"

#ifdef __aarch64__
#include "tests/core/support/arm64_assembly.h"
#endif

namespace isokex {

// Long enough for any multiple of any prime.
using Number = Words<kMaxPrimeBits / 64 + 1>;

// Reduced modulo p after every operation.
class Oracle {
 public:
  explicit Oracle(const Number& p) : p_(ToBig(p)) {}

  Number Add(const Number& a, const Number& b) const {
    return Apply(BN_mod_add, a, b);
  }
  Number Sub(const Number& a, const Number& b) const {
    return Apply(BN_mod_sub, a, b);
  }
  Number Mul(const Number& a, const Number& b) const {
    return Apply(BN_mod_mul, a, b);
  }
  Number Pow(const Number& a, const Number& b) const {
    return Apply(BN_mod_exp, a, b);
  }

 private:
  using Big = std::shared_ptr<BIGNUM>;

  static Big ToBig(const Number& a) {
    return {BN_lebin2bn(reinterpret_cast<const uint8_t*>(a.data()), sizeof a,
                        nullptr),
            BN_free};
  }
  template <class Operation>
  Number Apply(Operation operation, const Number& a, const Number& b) const {
    const Big result = ToBig({});
    EXPECT_EQ(operation(result.get(), ToBig(a).get(), ToBig(b).get(), p_.get(),
                        context_.get()),
              1);
    Number out{};
    BN_bn2lebinpad(result.get(), reinterpret_cast<uint8_t*>(out.data()),
                   BN_num_bytes(result.get()));
    return out;
  }

  Big p_;
  std::shared_ptr<BN_CTX> context_{BN_CTX_new(), BN_CTX_free};
};

template <class B, Backend kNeeds = Backend::kPortable>
struct On {
  using Type = B;
  static constexpr Backend kBackend = kNeeds;
};

template <class Choice>
class FieldTest : public testing::Test {
 protected:
  using B = typename Choice::Type;
  using P = typename B::Prime;
  static constexpr Number kP = Resize<Number().size()>(P::kValue);
  static constexpr bool kAlwaysReduces =
      requires { requires B::kAlwaysReduces; };

  // Its values and its limbs are both looser.
  static constexpr bool kIsPacked = requires { B::kMaxLimb; };
  // Its values and its limbs are signed, and the limbs are doubles.
  static constexpr bool kIsSigned = requires { B::kPlan; };

  void SetUp() override {
    if (std::ranges::count(AvailableBackends(), Choice::kBackend) == 0)
      GTEST_SKIP() << "this CPU lacks the back end";
  }

  void CheckField(int samples) {
    const EnvironmentOf<B> environment;
    const int rounds = samples / B::kLanes;
    CheckBaseField(rounds);
    CheckProducts(rounds);
    CheckSumsOfProducts(rounds);
    CheckInverses(rounds);
    CheckSquares(std::max(1, rounds / 25));
    if constexpr (kIsSigned) {
      at_worst_ = true;
      CheckProducts(rounds);
      CheckSumsOfProducts(rounds);
    }
#ifdef __x86_64__
    // A subnormal operand, or any other exception, would have left its flag.
    if constexpr (kIsSigned)
      EXPECT_EQ(_MM_GET_EXCEPTION_STATE(), _MM_EXCEPT_INEXACT);
#endif
  }

 private:
  static Number Widen(const IntegerOf<B>& a) {
    return Resize<Number().size()>(a);
  }
  static Number Limit(int bound) {
    if constexpr (kIsPacked) {
      if (B::kFolds || bound > kReduced)
        return MulWords(kP, B::kSlack * bound - B::kSlack / 2);
    }
    if constexpr (kIsSigned) return MulWords(kP, B::kPlan.Slack() * bound);
    return MulWords(kP, kAlwaysReduces ? 1 : bound);
  }

  static Number Negated(Number a) {
    SubWords(a, {}, a);
    return a;
  }
  // This is half the unit of a signed limb, and the most that a carry adds.
  static int64_t HalfUnit() { return int64_t{1} << (B::kLimbBits - 1); }
  static int64_t MostCarry() { return int64_t{1} << (53 - B::kLimbBits); }

  // As ToInteger, for a value of any size. A negative one wraps.
  static Number Assemble(const typename B::Stored& stored) {
    if constexpr (requires { stored.limb; }) {
      Number sum{};
      for (size_t i = B::kLimbs; i-- > 0;) {
        const auto limb = static_cast<int64_t>(stored.limb[i]);
        const Number size = {static_cast<uint64_t>(std::abs(limb))};
        AddWords(sum, MulWords(sum, uint64_t{1} << B::kLimbBits),
                 limb < 0 ? Negated(size) : size);
      }
      return sum;
    } else {
      return Widen(stored);
    }
  }

  // Below bound * p.
  Number Edgy(int bound) {
    const Number limit = Limit(bound);
    Number value{};
    if (random_() % 4 == 0) {
      value = MulWords(kP, random_() % (bound + 1));
      AddWords(value, value, {random_() % 3});
      SubWords(value, value, {1});
    } else {
      // Runs of ones and zeros, short or long, that end anywhere.
      const uint64_t run = random_() % 2 == 0 ? 2 : 150;
      uint64_t bit = random_() % 2;
      for (int i = 0; i < BitLengthVartime(limit);
           ++i, bit ^= random_() % run == 0 ? 1 : 0) {
        value[i / 64] |= bit << i % 64;
      }
    }
    return LessBit(value, limit) ? value : Edgy(bound);
  }

  // The limbs hold the edgy integers themselves, not their Montgomery forms.
  template <int kBound>
  Fp<B, kBound> Draw() {
    Fp<B, kBound> out;
    for (int lane = 0; lane < B::kLanes; ++lane)
      out.Insert(lane, Loosened(B::FromInteger(Edgy(kBound))));
    return out;
  }

  // Nearly the same number, with limbs as large as a partial carry can leave
  // them.
  typename B::Stored Loosened(typename B::Stored a) {
    if constexpr (kIsPacked) {
      constexpr uint64_t kUnit = uint64_t{1} << B::kLimbBits;
      for (size_t i = B::kLimbs - 1; i-- > 0;) {
        if (a.limb[i + 1] == 0 || random_() % 2 == 0) continue;
        const uint64_t largest = B::kMaxLimb - kUnit;
        if (a.limb[i] > largest) continue;
        --a.limb[i + 1];
        a.limb[i] += kUnit + (a.limb[i] == 0 ? largest : 0);
      }
    }
    if constexpr (kIsSigned) {
      if (at_worst_ || random_() % 2 == 0) {
        // A product's high part is largest for the last of these, and its low
        // part for an odd one times an even one.
        const int64_t excesses[] = {-2, -1, 1, 2, MostCarry()};
        const auto largest =
            static_cast<double>(HalfUnit() + excesses[random_() % 5]);
        const bool mixed = !at_worst_ && random_() % 2 == 0;
        for (size_t i = 0; i + 1 < B::kLimbs; ++i)
          a.limb[i] = mixed && random_() % 2 == 0 ? -largest : largest;
        a.limb[B::kLimbs - 1] = std::max(0.0, a.limb[B::kLimbs - 1] - 2);
      }
      const double sign = random_() % 2 == 0 ? 1 : -1;
      for (double& limb : a.limb) limb *= sign;
    }
    return a;
  }
  template <int kBound>
  Fp2<B, kBound> Draw2() {
    return {Draw<kBound>(), Draw<kBound>()};
  }

  // What the element stands for. Also checks the bound that its type states.
  template <int kBound>
  Number Value(const Fp<B, kBound>& a, int lane) const {
    const Number raw = Assemble(a.Extract(lane));
    if constexpr (kIsPacked)
      EXPECT_LE(std::ranges::max(a.Extract(lane).limb), B::kMaxLimb);
    if constexpr (kIsSigned) {
      for (const double limb : a.Extract(lane).limb) {
        EXPECT_EQ(limb, static_cast<double>(static_cast<int64_t>(limb)));
        EXPECT_LE(std::abs(limb), HalfUnit() + MostCarry());
      }
      if (LessBit(Negated(raw), Limit(kBound)))
        return oracle_.Sub({}, oracle_.Mul(Negated(raw), inverse_radix_));
    }
    EXPECT_TRUE(LessBit(raw, Limit(kBound)));
    return oracle_.Mul(raw, inverse_radix_);
  }

  template <int kA, int kB>
  void CheckProduct(const Fp2<B, kA>& a, const Fp2<B, kB>& b,
                    const Fp2<B>& product) const {
    for (int i = 0; i < B::kLanes; ++i) {
      const Number a0 = Value(a.re, i), a1 = Value(a.im, i),
                   b0 = Value(b.re, i), b1 = Value(b.im, i);
      ASSERT_EQ(Value(product.re, i),
                oracle_.Add(oracle_.Mul(a0, b0),
                            oracle_.Mul(i_squared_, oracle_.Mul(a1, b1))));
      ASSERT_EQ(Value(product.im, i),
                oracle_.Add(oracle_.Mul(a0, b1), oracle_.Mul(a1, b0)));
    }
  }

  template <int kA, int kB>
  void CheckProduct() {
    const auto a = Draw2<kA>();
    const auto b = Draw2<kB>();
    CheckProduct(a, b, a * b);
    const auto c = Draw2<kA>();
    const auto d = Draw2<kB>();
    const auto [ab, cd] = TwoProducts(a, b, c, d);
    CheckProduct(a, b, ab);
    CheckProduct(c, d, cd);
  }

  // A back end may leave the carries of a sum to the product that takes it.
  void CheckProductsOfSums() {
    const auto sum = Draw2<2>() + Draw2<2>();
    const auto difference = Draw2<2>() - Draw2<2>();
    CheckProduct(sum, difference, sum * difference);
    const auto [first, second] = TwoProducts(sum, difference, difference, sum);
    CheckProduct(sum, difference, first);
    CheckProduct(difference, sum, second);
    const auto [of_sum, of_difference] = TwoSquares(sum, difference);
    CheckProduct(sum, sum, of_sum);
    CheckProduct(difference, difference, of_difference);
  }

  void CheckProducts(int rounds) {
    // The largest factors that the headroom allows.
    constexpr bool kForFp2 = P::kHeadroom == kHeadroomForFp2;
    for (int round = 0; round < rounds && !HasFailure(); ++round) {
      CheckProduct<2, 2>();
      CheckProduct<kForFp2 ? 16 : 6, kForFp2 ? 10 : 3>();
      CheckProduct<kForFp2 ? 12 : 3, 16>();
      const auto a = Draw2<kForFp2 ? 15 : 5>();
      CheckProduct(a, a, Square(a));
      const auto b = Draw2<kForFp2 ? 15 : 5>();
      const auto [aa, bb] = TwoSquares(a, b);
      CheckProduct(a, a, aa);
      CheckProduct(b, b, bb);
      CheckProductsOfSums();
    }
  }

  void CheckBaseField(int rounds) {
    for (int round = 0; round < rounds; ++round) {
      constexpr int kLargest = P::kHeadroom == kHeadroomForFp2 ? 31 : 16;
      const auto a = Draw<kLargest>(), b = Draw<kLargest>();
      const auto sum = a + b, difference = a - b;
      const auto product = a * b, square = Square(a);
      const Fp2<B> both = MulBoth(a, b, b, b);
      const std::array table = {product.Extract(0), square.Extract(0),
                                both.im.Extract(0)};
      PerLane<B, uint64_t> index;
      for (uint64_t& place : index) place = random_() % table.size();
      const Fp<B> entry = SecretIndex<B, 3>(index)(table);
      const auto words = ToWords(a);
      const auto again = FromWords<B>(words);
      for (int i = 0; i < B::kLanes; ++i) {
        const Number x = Value(a, i), y = Value(b, i);
        ASSERT_EQ(Value(sum, i), oracle_.Add(x, y));
        ASSERT_EQ(Value(difference, i), oracle_.Sub(x, y));
        ASSERT_EQ(Value(product, i), oracle_.Mul(x, y));
        ASSERT_EQ(Value(square, i), oracle_.Mul(x, x));
        ASSERT_EQ(Value(both.re, i), Value(product, i));
        ASSERT_EQ(Value(both.im, i), oracle_.Mul(y, y));
        ASSERT_EQ(Assemble(entry.Extract(i)), Assemble(table[index[i]]));
        ASSERT_EQ(Widen(words[i]), x);
        ASSERT_EQ(Value(again, i), x);
      }
    }
  }

  void CheckSumsOfProducts(int rounds) {
    for (int round = 0; round < rounds; ++round) {
      std::array<Fp<B, 4>, kMaxProductTerms> a, b;
      const int terms = 1 + round * 5 % kMaxProductTerms;
      ProductSum<B> sum;
      for (int k = 0; k < terms; ++k) {
        const bool repeats = at_worst_ && k > 0;
        sum.Add(a[k] = repeats ? a[0] : Draw<4>(),
                b[k] = repeats ? b[0] : Draw<4>());
      }
      const Fp<B> total = sum.Total();
      for (int i = 0; i < B::kLanes; ++i) {
        Number expected{};
        for (int k = 0; k < terms; ++k)
          expected = oracle_.Add(expected,
                                 oracle_.Mul(Value(a[k], i), Value(b[k], i)));
        ASSERT_EQ(Value(total, i), expected);
      }
    }
  }

  void CheckInverses(int rounds) {
    for (int round = 0; round < rounds; ++round) {
      PerLane<B, IntegerOf<B>> words;
      for (auto& word : words)
        word = Resize<P::kWords>(oracle_.Add(Edgy(1), {}));
      const Fp<B> inverse = Invert(FromWords<B>(words));
      for (int i = 0; i < B::kLanes; ++i) {
        ASSERT_EQ(IsZeroBit(words[i])
                      ? Value(inverse, i)
                      : oracle_.Mul(Value(inverse, i), Widen(words[i])),
                  Number{1 ^ IsZeroBit(words[i])});
      }
    }
  }

  bool IsSquareByEuler(const Number& a) const {
    return LessBit(oracle_.Pow(a, ShiftRight(kP, 1)), Number{2});
  }

  void CheckSquares(int rounds) {
    ASSERT_FALSE(IsSquareByEuler(i_squared_));
    for (int round = 0; round < rounds; ++round) {
      const auto a = Draw2<2>();
      const Mask<B> real = IsSquare(a.re), whole = IsSquareVartime(a);
      ASSERT_EQ(real.bits(), IsSquareVartime(a.re).bits());
      ASSERT_EQ(whole.bits(), IsSquare(a).bits());
      for (int i = 0; i < B::kLanes; ++i) {
        ASSERT_EQ(real[i], IsSquareByEuler(Value(a.re, i)));
        ASSERT_EQ(whole[i], IsSquareByEuler(Value(Norm(a), i)));
      }
      ASSERT_TRUE((Equal(a * Invert(a), Fp2<B>::One()) | IsZero(a)).All());
      if constexpr (P::kNonResidue == -1) {
        const Fp2<B> root = SquareRoot(Square(a));
        CheckProduct(root, root, Square(a));
      }
    }
  }

  // Signed limbs are then all at their largest, and no terms cancel.
  bool at_worst_ = false;
  std::mt19937_64 random_{P::kBits};  // NOLINT(bugprone-random-generator-seed)
  Oracle oracle_{kP};
  Number i_squared_ = P::kNonResidue < 0
                          ? oracle_.Sub({}, {1})
                          : Number{static_cast<uint64_t>(P::kNonResidue)};
  Number inverse_radix_ =
      oracle_.Pow(oracle_.Add(ShiftRight(kP, 1), {1}), {B::kRadixBits});
};

template <class P>
using OnAdx = On<Adx<P>, Backend::kAdx>;
#ifdef __aarch64__
template <class P>
using OnArm64 = On<Arm64<P>, Backend::kArm64>;
#endif
template <class P>
using OnAvx2 = On<Avx2<P>, Backend::kAvx2>;
template <class P>
using OnAvx512F = On<Avx512F<P>, Backend::kAvx512F>;
template <class P>
using OnPacked = On<Packed<P>, Backend::kAvx512Ifma>;
template <class P>
using OnTwin = On<typename Packed<P>::Twin, Backend::kAvx512Ifma>;
template <class P>
using OnIfma = On<Avx512Ifma<P>, Backend::kAvx512Ifma>;

}  // namespace isokex

#endif  // ISOKEX_TESTS_CORE_SUPPORT_FIELD_CHECKS_H_
