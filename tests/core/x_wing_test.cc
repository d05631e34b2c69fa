#include <algorithm>
#include <vector>

#include "core/suite.h"
#include "gtest/gtest.h"
#include "tests/core/support/cases.h"
#include "tests/core/support/checklist.h"

namespace isokex {
namespace {

constexpr Suite kSuite = Suite::kXWing;

class XWingTest : public testing::Test {
 protected:
  Engine engine_ = *Engine::Create();
  SeededRandom random_{1};
  Response keys_ = engine_.Run(Generate(kSuite), random_);
  Response sent_ = engine_.Run(Encapsulate(kSuite, keys_.public_key), random_);
};

TEST_F(XWingTest, MatchesTheDraft) {
  const std::vector<Case> cases = SharedCases("x_wing.json");
  if (cases.empty()) GTEST_SKIP() << kNoVectors;
  for (const Case& c : cases) {
    ScriptedRandom random;
    random.Add(c["seed"]);
    random.Add(c["eseed"]);
    const Response keys = engine_.Run(Generate(kSuite), random);
    EXPECT_EQ(ToHex(keys.private_key), c.Text("sk"));
    EXPECT_EQ(ToHex(keys.public_key), c.Text("pk"));
    const Response sent = engine_.Run(Encapsulate(kSuite, c["pk"]), random);
    EXPECT_EQ(ToHex(sent.ciphertext), c.Text("ct"));
    EXPECT_EQ(ToHex(sent.shared_secret), c.Text("ss"));
    EXPECT_EQ(
        ToHex(engine_.Run(Decapsulate(kSuite, c["sk"], c["ct"])).shared_secret),
        c.Text("ss"));
  }
}

TEST_F(XWingTest, BothSidesGetOneSecret) {
  ASSERT_EQ(sent_.shared_secret.size(), 32);
  EXPECT_EQ(
      engine_.Run(Decapsulate(kSuite, keys_.private_key, sent_.ciphertext))
          .shared_secret,
      sent_.shared_secret);
  EXPECT_EQ(engine_.Run(Derive(kSuite, {}, keys_.private_key)).public_key,
            keys_.public_key);
  EXPECT_EQ(Verdict(engine_.Run(Validate(kSuite, {}, keys_.public_key))),
            "VALID");
}

TEST_F(XWingTest, RefusesBadKeysEvenWhenAskedToSkipValidation) {
  Bytes large = keys_.public_key, low_order = keys_.public_key;
  large[0] = 0x01;  // The first coefficient becomes 3329.
  large[1] = 0x0d;
  std::fill(low_order.end() - 32, low_order.end(), 0);
  low_order[low_order.size() - 32] = 1;
  for (const Operation operation :
       {Operation::kValidatePublicKey, Operation::kEncapsulate}) {
    Request request = {.operation = operation,
                       .suite = kSuite,
                       .skip_validation = true,
                       .public_key = large};
    EXPECT_EQ(Verdict(engine_.Run(request)), "NON_CANONICAL");
    request.public_key = low_order;
    EXPECT_EQ(Verdict(engine_.Run(request)), "WRONG_POINT_ORDER");
  }
}

// The secret hashes the key as it is written, and its owner writes it reduced.
TEST_F(XWingTest, RefusesEveryOtherSpellingOfAnX25519Point) {
  std::vector<Bytes> keys(20, keys_.public_key);
  keys[19].back() |= 0x80;
  // These are the 19 numbers from p up to 2^255 - 1.
  for (int i = 0; i < 19; ++i) {
    std::fill(keys[i].end() - 32, keys[i].end(), 0xff);
    keys[i][keys[i].size() - 32] = 0xed + i;
    keys[i].back() = 0x7f;
  }
  for (const Bytes& key : keys) {
    const absl::Status refusal =
        engine_.Run(OnKey(Operation::kEncrypt, kSuite, {}, key)).status;
    EXPECT_EQ(ReasonOf(refusal), Reason::kNonCanonical);
    EXPECT_EQ(engine_.Run(Validate(kSuite, {}, key)).status, refusal);
    Request encapsulate = Encapsulate(kSuite, key);
    encapsulate.skip_validation = true;
    EXPECT_EQ(engine_.Run(encapsulate).status, refusal);
  }
}

TEST_F(XWingTest, ATamperedCiphertextYieldsAnotherSecret) {
  Bytes flipped = sent_.ciphertext, low_order = sent_.ciphertext;
  flipped[5] ^= 1;
  std::fill(low_order.end() - 32, low_order.end(), 0);
  for (const Bytes& ciphertext : {flipped, low_order}) {
    const Response opened =
        engine_.Run(Decapsulate(kSuite, keys_.private_key, ciphertext));
    EXPECT_EQ(opened.shared_secret.size(), 32) << opened.status;
    EXPECT_NE(opened.shared_secret, sent_.shared_secret);
  }
}

}  // namespace
}  // namespace isokex
