// Every private key of a small prime, through the real templates. Rare cases,
// which the real primes would take years to meet, all come up here.

#include <cstdint>
#include <utility>
#include <vector>

#include "core/engine/passes.h"
#include "core/field/portable/portable.h"
#include "core/sidh/lanes/arithmetic_on.h"
#include "core/sidh/parameter_set.h"
#include "core/sidh/sidh.h"
#include "core/suite.h"
#include "gtest/gtest.h"
#include "tests/core/support/cases.h"
#include "tests/core/support/checklist.h"

namespace isokex::sidh {
namespace {

using ToyPrime = SidhPrime<13, 7>;

constexpr TripleWords kSubfieldBasis2 = {{{{12038496}, {11368403}},
                                          {{7627428}, {15640256}},
                                          {{11451429}, {12129008}}}};
constexpr TripleWords kBasis2 = {
    {{{14675409}, {851527}}, {{9884659}, {544605}}, {{6137698}, {5467850}}}};
constexpr TripleWords kBasis3 = {
    {{{11227010}, {0}}, {{3080749}, {0}}, {{17014483}, {8938011}}}};
constexpr ParameterSet kToy = {
    .prime_name = "toy",
    .instances = {ToyPrime::kE2, ToyPrime::kE3,
                  [](Backend) {
                    return Selection{
                        &ArithmeticOf<SikeParts, Portable<ToyPrime>>()};
                  }},
    .edition = kSikeEdition,
    .bases = {kBasis2, kBasis3},
    .elligator_u = 2,
    .subfield_bases = {kSubfieldBasis2, kBasis3}};

class ToyPrimeTest : public testing::TestWithParam<Role> {
 protected:
  Response Ask(const Request& request, DlogMethod dlog = DlogMethod::kTables) {
    Response response;
    const PassCall call = {request, response};
    RunInPasses(scheme_, *FindOperation(request.operation),
                {Backend::kPortable, false, dlog, workspace_, SystemRandom()},
                {&call, 1});
    return response;
  }

 private:
  Sidh scheme_{kToy};
  Workspace workspace_;
};

TEST_P(ToyPrimeTest, EveryPrivateKeyWorks) {
  const Role role = GetParam(), other = Other(role);
  const Bytes peer = {0x35, 0x04};
  const Bytes peer_plain =
      Ask(Derive({}, other, peer, Encoding::kPlain)).public_key;
  const Bytes peer_compressed =
      Ask(Derive({}, other, peer, Encoding::kCompressed)).public_key;
  const int keys = 1 << kToy.Secrets(EllOf(role)).bits;
  int in_subfield = 0;
  for (int k = 0; k < keys; ++k) {
    SCOPED_TRACE(k);
    const Bytes key = {static_cast<uint8_t>(k), static_cast<uint8_t>(k >> 8)};
    const Response secret = Ask(Agree({}, role, key, peer_plain));
    ASSERT_EQ(Verdict(secret), "VALID");
    ASSERT_EQ(Ask(Agree({}, role, key, peer_compressed)).shared_secret,
              secret.shared_secret);
    // Without validation's powers of Q, the kernel takes another ladder.
    ASSERT_EQ(Ask(Agree({}, role, key, peer_plain, /*skip_validation=*/true))
                  .shared_secret,
              secret.shared_secret);

    const Bytes plain = Ask(Derive({}, role, key, Encoding::kPlain)).public_key;
    const DlogMethod dlog =
        k / 6 % 2 == 0 ? DlogMethod::kTables : DlogMethod::kOnTheFly;
    const Response compressed = Ask(Compress({}, role, plain), dlog);
    if (Verdict(compressed) == "SUBFIELD_CURVE") {
      ++in_subfield;
      continue;
    }
    ASSERT_EQ(Verdict(compressed), "VALID");
    ASSERT_EQ(
        Ask(Derive({}, role, key, Encoding::kCompressed), dlog).public_key,
        compressed.public_key);
    const Bytes expanded =
        Ask(Decompress({}, role, compressed.public_key)).public_key;
    ASSERT_EQ(Ask(Compress({}, role, expanded)).public_key,
              compressed.public_key);
    for (const Bytes* form : {&plain, &compressed.public_key, &expanded}) {
      ASSERT_EQ(Ask(Agree({}, other, peer, *form)).shared_secret,
                secret.shared_secret);
    }
  }
  EXPECT_LT(in_subfield, keys / 50);
}

INSTANTIATE_TEST_SUITE_P(, ToyPrimeTest,
                         testing::Values(Role::kAlice, Role::kBob));

// A changed ciphertext almost always opens to another message, so no test of
// SIKE itself would notice if the comparison left out a sign or a top bit.
TEST(ToyCiphertextTest, OnlyTheKeyAndItsNegativeAreRepeated) {
  using S = Scalar<ToyPrime, 2>;
  const Arithmetic& arithmetic = ArithmeticOf<SikeParts, Portable<ToyPrime>>();
  Workspace workspace;
  const Context alice = {kToy, 2, workspace}, bob = {kToy, 3, workspace};
  const Lanes<Challenge> challenge(1, {{{5}, {7}}});
  int valid = 0;
  for (uint64_t k = 0; k < 2048; ++k) {
    SCOPED_TRACE(k);
    const Lanes<ScalarWords> sender(1, {k}), owner(1, {k * 77 % 8192});
    const Lanes<CompressedKey> sent(
        1, arithmetic.GenerateCompressed(bob, Scale::kTrueUpToSign, sender)[0]
               .compressed.key);
    const auto [key, fault] = arithmetic.CheckAndClear(bob, sent, challenge)[0];
    ASSERT_EQ(fault,
              arithmetic.Check(bob, Checks::kFull, sent, challenge)[0].fault);
    if (fault) continue;
    ++valid;
    const auto same = [](const Fp2Words& a, const Fp2Words& b) {
      return a.re == b.re && a.im == b.im;
    };
    ASSERT_TRUE(
        same(arithmetic.Agree(alice, owner, Lanes<ClearedKey>(1, key))[0],
             arithmetic.Agree(alice, owner, sent)[0]));
    // Each bit of a mask changes one of the four scalars.
    const auto is_repeated = [&](uint64_t negated, uint64_t shifted) {
      Lanes<ClearedKey> changed(1, key);
      for (int i = 0; i < 4; ++i) {
        const S scalar = S(key.scalars[i]) + S({(shifted >> i & 1) << 12});
        changed[0].scalars[i] =
            (negated >> i & 1 ? S() - scalar : scalar).words();
      }
      return std::pair(arithmetic.Match(bob, sender, changed)[0] == 1,
                       changed[0].scalars);
    };
    const auto [negative_passes, negative] = is_repeated(15, 0);
    ASSERT_TRUE(is_repeated(0, 0).first && negative_passes);
    for (const auto& [passes, scalars] :
         {is_repeated(k % 16, 0), is_repeated(0, k % 16)}) {
      ASSERT_EQ(passes, scalars == key.scalars || scalars == negative);
    }
    // The sign of V is not among the x-coordinates that are compared, and the
    // hints must fix it all the same.
    Lanes<CompressedKey> mirrored = sent;
    for (const int b : {1, 3})
      mirrored[0].scalars[b] = (S() - S(sent[0].scalars[b])).words();
    const auto cleared = arithmetic.CheckAndClear(bob, mirrored, challenge)[0];
    ASSERT_FALSE(cleared.fault);
    ASSERT_EQ(
        arithmetic.Match(bob, sender, Lanes<ClearedKey>(1, cleared.key))[0], 0);
    workspace.Release();
  }
  EXPECT_GT(valid, 2000);
}

}  // namespace
}  // namespace isokex::sidh
