// Compares arm64 with portable on every prime. tests/core checks both against
// OpenSSL, but takes much longer to build.

#include <array>
#include <cstdint>
#include <random>
#include <type_traits>
#include <vector>

#include "core/field/fp.h"
#include "core/field/fp2.h"
#include "core/field/portable/portable.h"
#include "core/field/product_sum.h"
#include "gtest/gtest.h"
#include "tests/aarch64/primes.h"

namespace isokex {
namespace {

template <class P>
using Operands = std::array<typename P::Integer, 4>;

// The operands go into the words as they are, where their edges matter.
template <class B>
std::vector<IntegerOf<B>> Results(const Operands<typename B::Prime>& operands) {
  const auto raw = [&](int i) { return Fp<B>::Broadcast(operands[i]); };
  const Fp<B> a = raw(0), b = raw(1), c = raw(2), d = raw(3);
  std::vector<Fp<B>> results = {
      (a + b) * (c - d), Square(a),
      ProductSum<B>().Add(a, b).Add(c, d).Add(a, d).Total()};
  if constexpr (B::Prime::kHeadroom >= kHeadroomForFp2) {
    const Fp2<B> x = {a, b}, y = {c, d};
    for (const Fp2<B>& each : {(x + y) * (x - y), Square(x - y)})
      results.insert(results.end(), {each.re, each.im});
  }
  std::vector<IntegerOf<B>> integers;
  integers.reserve(results.size());
  for (const Fp<B>& result : results)
    integers.push_back(ReduceOnce(result.limbs, B::Prime::kValue));
  return integers;
}

template <class P>
class ArithmeticTest : public testing::Test {};
TYPED_TEST_SUITE(ArithmeticTest, ListOfPrimes<testing::Types>);

TYPED_TEST(ArithmeticTest, AgreesWithPortable) {
  using P = TypeParam;
  using B = std::conditional_t<kHasStrips<P>, StripArm64<P>, Arm64<P>>;
  std::mt19937_64 random(P::kBits);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 100; ++round) {
    Operands<P> operands;
    for (typename P::Integer& operand : operands) {
      for (size_t i = 0; i < operand.size(); ++i) {
        const uint64_t kinds[] = {0, ~uint64_t{0}, P::kValue[i], random()};
        operand[i] = kinds[random() % 4];
      }
      operand = ReduceOnce(LowBits(operand, P::kBits), P::kValue);
      if (random() % 8 == 0) SubWords(operand, P::kValue, {1});
    }
    ASSERT_EQ(Results<B>(operands), Results<Portable<P>>(operands));
  }
}

}  // namespace
}  // namespace isokex
