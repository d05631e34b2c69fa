#include <algorithm>
#include <vector>

#include "core/base/words.h"
#include "core/sidh/primes/p751.h"
#include "core/suite.h"
#include "gtest/gtest.h"
#include "tests/core/support/cases.h"
#include "tests/core/support/checklist.h"
#include "tests/core/support/runner.h"

namespace isokex {
namespace {

using sidh::FpWords, sidh::P751;

constexpr Suite kSuite = Suite::kBigMontP751Of2016;
constexpr size_t kTail = 94;

template <class Container>
Container WithTail(Container key, const FpWords& tail) {
  WordsToBytes(tail, MutableByteView(key).last(kTail));
  return key;
}

class BigMontTest : public testing::Test {
 protected:
  Engine engine_ = *Engine::Create();
  SeededRandom random_{1};
  Response alice_ = engine_.Run(Generate(kSuite, Role::kAlice), random_);
  Response bob_ = engine_.Run(Generate(kSuite, Role::kBob), random_);
};

TEST_F(BigMontTest, MatchesMicrosoftsLadderOnEveryBackEnd) {
  const std::vector<Case> cases = SharedCases("bigmont_ecdh.json");
  if (cases.empty()) GTEST_SKIP() << kNoVectors;
  std::vector<SecretBytes> keys;
  std::vector<Request> requests;
  for (const Case& c : cases) {
    keys.push_back(
        WithTail(alice_.private_key, WordsFromBytes<12>(c["scalar"])));
    requests.push_back(Derive(kSuite, Role::kAlice, keys.back()));
  }
  for (const Runner& runner : RealRunners()) {
    const std::vector<Response> responses = runner.Run(requests);
    for (size_t i = 0; i < cases.size(); ++i) {
      ASSERT_EQ(Verdict(responses[i]), "VALID");
      EXPECT_EQ(ToHex(ByteView(responses[i].public_key).last(kTail)),
                cases[i].Text("x_of_scalar_times_base"))
          << runner.name;
    }
  }
}

// The secret comes from an independent model in Python.
TEST_F(BigMontTest, GivesAKnownSecret) {
  const auto key = [](size_t sidh_bytes, uint8_t sidh, uint8_t ecdh) {
    Bytes bytes(48 + kTail);
    std::fill_n(bytes.begin(), sidh_bytes, sidh);
    std::fill_n(bytes.begin() + 48, kTail - 1, ecdh);
    return bytes;
  };
  const Response bob = engine_.Run(Derive(kSuite, Role::kBob, key(47, 3, 7)));
  EXPECT_EQ(
      ToHex(engine_
                .Run(Agree(kSuite, Role::kAlice, key(46, 2, 5), bob.public_key))
                .shared_secret),
      "85591f5e7fa94a86ca0dd73e5b5294ed02b2fb830dd568790be9c80646c1b05f");
}

TEST_F(BigMontTest, AScalarOfOneGivesTheBasePoint) {
  EXPECT_EQ(
      engine_
          .Run(Derive(kSuite, Role::kAlice, WithTail(alice_.private_key, {1})))
          .public_key,
      WithTail(alice_.public_key, {3}));
}

TEST_F(BigMontTest, RefusesScalarsOutOfRange) {
  for (const FpWords& m : {FpWords{}, ShiftRight(P751::kValue, 2)}) {
    EXPECT_EQ(Verdict(engine_.Run(Derive(kSuite, Role::kAlice,
                                         WithTail(alice_.private_key, m)))),
              "BAD_PRIVATE_KEY");
  }
}

TEST_F(BigMontTest, ChecksThePeersPointEvenWhenAskedToSkipValidation) {
  const auto verdict = [&](const Bytes& key) {
    return Verdict(engine_.Run(
        Agree(kSuite, Role::kAlice, alice_.private_key, key, true)));
  };
  FpWords minus_one;
  SubWords(minus_one, P751::kValue, {1});
  EXPECT_EQ(verdict(WithTail(bob_.public_key, P751::kValue)), "NON_CANONICAL");
  for (const FpWords& x : {FpWords{}, FpWords{1}, minus_one}) {
    EXPECT_EQ(verdict(WithTail(bob_.public_key, x)), "WRONG_POINT_ORDER");
  }
  // The SIDH half's fault comes first.
  EXPECT_EQ(verdict(WithTail(Bytes(bob_.public_key.size()), P751::kValue)),
            "DEGENERATE_CURVE");
}

TEST_F(BigMontTest, TheSecretDependsOnBothHalves) {
  const Response secret = engine_.Run(
      Agree(kSuite, Role::kAlice, alice_.private_key, bob_.public_key));
  const Response accepted = engine_.Run(
      OnKey(Operation::kAcceptExchange, kSuite, Role::kBob, alice_.public_key));
  EXPECT_EQ(engine_
                .Run(Agree(kSuite, Role::kAlice, alice_.private_key,
                           accepted.public_key))
                .shared_secret,
            accepted.shared_secret);
  const FpWords bobs_x =
      WordsFromBytes<12>(ByteView(bob_.public_key).last(kTail));
  for (const Bytes& key : {WithTail(bob_.public_key, {3}),
                           WithTail(accepted.public_key, bobs_x)}) {
    const Response other =
        engine_.Run(Agree(kSuite, Role::kAlice, alice_.private_key, key));
    EXPECT_EQ(other.shared_secret.size(), 32);
    EXPECT_NE(other.shared_secret, secret.shared_secret);
  }
}

}  // namespace
}  // namespace isokex
