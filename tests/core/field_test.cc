// Every back end's arithmetic against OpenSSL's integers, on seeded values that
// lean on the edges: 0, p - 1, all-ones limbs, long carries and the largest
// unreduced operands.

#include <openssl/bn.h>

#include <algorithm>
#include <memory>
#include <random>

#include "core/base/words.h"
#include "core/field/bounds.h"
#include "core/field/fp.h"
#include "core/field/fp2.h"
#include "core/field/inverse.h"
#include "core/field/prime.h"
#include "core/field/roots.h"
#include "core/field/vector_backend.h"
#include "core/field/word_backend.h"
#include "core/suite.h"
#include "gtest/gtest.h"
#include "tests/core/support/emulated_instructions.h"

namespace isokex {
namespace {

// Reduced modulo p after every operation.
class Oracle {
 public:
  explicit Oracle(const FpWords& p) : p_(Big(p)) {}

  FpWords Add(const FpWords& a, const FpWords& b) const {
    return Apply(BN_mod_add, a, b);
  }
  FpWords Sub(const FpWords& a, const FpWords& b) const {
    return Apply(BN_mod_sub, a, b);
  }
  FpWords Mul(const FpWords& a, const FpWords& b) const {
    return Apply(BN_mod_mul, a, b);
  }
  FpWords Pow(const FpWords& a, const FpWords& b) const {
    return Apply(BN_mod_exp, a, b);
  }

 private:
  using Number = std::shared_ptr<BIGNUM>;

  static Number Big(const FpWords& a) {
    return {BN_lebin2bn(reinterpret_cast<const uint8_t*>(a.data()), sizeof a,
                        nullptr),
            BN_free};
  }
  template <class Operation>
  FpWords Apply(Operation operation, const FpWords& a, const FpWords& b) const {
    const Number result = Big({});
    EXPECT_EQ(operation(result.get(), Big(a).get(), Big(b).get(), p_.get(),
                        context_.get()),
              1);
    FpWords out;
    BN_bn2lebinpad(result.get(), reinterpret_cast<uint8_t*>(out.data()),
                   sizeof out);
    return out;
  }

  Number p_;
  std::shared_ptr<BN_CTX> context_{BN_CTX_new(), BN_CTX_free};
};

template <class B, Backend kNeeds>
struct On {
  using Type = B;
  static constexpr Backend kBackend = kNeeds;
};

template <class Choice>
class FieldTest : public testing::Test {
 protected:
  using B = typename Choice::Type;
  using P = typename B::Prime;
  static constexpr FpWords kP = Resize<12>(P::kValue);

  void SetUp() override {
    if (std::ranges::count(AvailableBackends(), Choice::kBackend) == 0)
      GTEST_SKIP() << "this CPU lacks the back end";
  }

  // Below bound * p.
  FpWords Edgy(int bound) {
    const FpWords limit = MulWords(kP, bound);
    FpWords value{};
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
      out.Insert(lane, B::FromInteger(Resize<P::kWords>(Edgy(kBound))));
    return out;
  }
  template <int kBound>
  Fp2<B, kBound> Draw2() {
    return {Draw<kBound>(), Draw<kBound>()};
  }

  // What the element stands for. Also checks the bound that its type states.
  template <int kBound>
  FpWords Value(const Fp<B, kBound>& a, int lane) const {
    const FpWords raw = Resize<12>(B::ToInteger(a.Extract(lane)));
    EXPECT_TRUE(LessBit(raw, MulWords(kP, kBound)));
    return oracle_.Mul(raw, inverse_radix_);
  }

  template <int kA, int kB>
  void CheckProduct(const Fp2<B, kA>& a, const Fp2<B, kB>& b,
                    const Fp2<B>& product) const {
    for (int i = 0; i < B::kLanes; ++i) {
      const FpWords a0 = Value(a.re, i), a1 = Value(a.im, i),
                    b0 = Value(b.re, i), b1 = Value(b.im, i);
      ASSERT_EQ(Value(product.re, i),
                oracle_.Sub(oracle_.Mul(a0, b0), oracle_.Mul(a1, b1)));
      ASSERT_EQ(Value(product.im, i),
                oracle_.Add(oracle_.Mul(a0, b1), oracle_.Mul(a1, b0)));
    }
  }

  template <int kA, int kB>
  void CheckProduct() {
    const auto a = Draw2<kA>();
    const auto b = Draw2<kB>();
    CheckProduct(a, b, a * b);
  }

  void CheckProducts() {
    for (int round = 0; round < 800 / B::kLanes && !HasFailure(); ++round) {
      CheckProduct<2, 2>();
      CheckProduct<16, 10>();
      CheckProduct<12, 16>();
      const auto a = Draw2<15>();
      CheckProduct(a, a, Square(a));
    }
  }

  void CheckBaseField() {
    for (int round = 0; round < 800 / B::kLanes; ++round) {
      const auto a = Draw<31>(), b = Draw<31>();
      const auto sum = a + b, difference = a - b;
      const auto product = a * b, square = Square(a);
      const auto words = ToWords(a);
      const auto again = FromWords<B>(words);
      for (int i = 0; i < B::kLanes; ++i) {
        const FpWords x = Value(a, i), y = Value(b, i);
        ASSERT_EQ(Value(sum, i), oracle_.Add(x, y));
        ASSERT_EQ(Value(difference, i), oracle_.Sub(x, y));
        ASSERT_EQ(Value(product, i), oracle_.Mul(x, y));
        ASSERT_EQ(Value(square, i), oracle_.Mul(x, x));
        ASSERT_EQ(words[i], x);
        ASSERT_EQ(Value(again, i), x);
      }
    }
  }

  void CheckInverses() {
    for (int round = 0; round < 800 / B::kLanes; ++round) {
      PerLane<B, FpWords> words;
      for (FpWords& word : words) word = Edgy(1);
      const Fp<B> inverse = Invert(FromWords<B>(words));
      for (int i = 0; i < B::kLanes; ++i) {
        ASSERT_EQ(IsZeroBit(words[i])
                      ? Value(inverse, i)
                      : oracle_.Mul(Value(inverse, i), words[i]),
                  FpWords{1 ^ IsZeroBit(words[i])});
      }
    }
  }

  void CheckRoots() {
    for (int round = 0; round < 32 / B::kLanes; ++round) {
      const auto a = Draw2<2>();
      const Fp2<B> root = SquareRoot(Square(a));
      CheckProduct(root, root, Square(a));
      const Mask<B> square = IsSquareVartime(a);
      for (int i = 0; i < B::kLanes; ++i) {
        const FpWords euler = oracle_.Pow(Value(Norm(a), i), ShiftRight(kP, 1));
        ASSERT_EQ(square[i], LessBit(euler, FpWords{2}));
      }
    }
  }

 private:
  std::mt19937_64 random_{P::kBits};  // NOLINT(bugprone-random-generator-seed)
  Oracle oracle_{kP};
  FpWords inverse_radix_ =
      oracle_.Pow(oracle_.Add(ShiftRight(kP, 1), {1}), {B::kRadixBits});
};

template <class P>
using Plain = On<Portable<P>, Backend::kPortable>;
template <class P>
using Assembly = On<Adx<P>, Backend::kAdx>;
template <class P>
using Narrow = On<Avx512F<P>, Backend::kAvx512F>;
template <class P>
using Wide = On<Avx512Ifma<P>, Backend::kAvx512Ifma>;

using Backends = testing::Types<
#ifdef __x86_64__
    Assembly<P434>, Assembly<P503>, Assembly<P610>, Assembly<P751>,
    Narrow<P434>, Narrow<P503>, Narrow<P610>, Narrow<P751>, Wide<P434>,
    Wide<P503>, Wide<P610>, Wide<P751>,
#endif
    Plain<P434>, Plain<P503>, Plain<P610>, Plain<P751>,
    On<EmulatedIfma<P434>, Backend::kPortable>,
    On<EmulatedIfma<P610>, Backend::kPortable>,
    On<EmulatedAvx512F<P434>, Backend::kPortable>,
    On<EmulatedAvx512F<P610>, Backend::kPortable>>;
TYPED_TEST_SUITE(FieldTest, Backends);

TYPED_TEST(FieldTest, AgreesWithOpenSsl) {
  this->CheckBaseField();
  this->CheckProducts();
  this->CheckInverses();
  this->CheckRoots();
}

}  // namespace
}  // namespace isokex
