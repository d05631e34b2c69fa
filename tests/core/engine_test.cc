// The public face: the catalogue, refusals and their messages, and how requests
// are sorted into lanes.

#include <algorithm>
#include <string>
#include <vector>

#include "core/engine/catalog.h"
#include "core/engine/executor.h"
#include "core/engine/study.h"
#include "core/engine/suites.h"
#include "core/kat/nist_drbg.h"
#include "core/suite.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/core/support/cases.h"
#include "tests/core/support/checklist.h"

namespace isokex {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr Suite kSidh = Suite::kSidhP434;
constexpr Suite kSike = Suite::kSikeP434;

class EngineTest : public testing::Test {
 protected:
  // "REASON: message".
  std::string Refused(const Request& request) {
    const Response response = engine_.Run(request);
    EXPECT_TRUE(response.public_key.empty() && response.shared_secret.empty());
    return Verdict(response) + ": " + std::string(response.status.message());
  }

  Engine engine_ = *Engine::Create();
  SeededRandom random_{1};
  Response alice_ = engine_.Run(Generate(kSidh, Role::kAlice), random_);
  Response bob_ = engine_.Run(Generate(kSidh, Role::kBob), random_);
};

TEST_F(EngineTest, EverySuiteMakesKeysOfItsListedSizes) {
  ASSERT_EQ(AllSuites().size(), std::size(kSuites));
  for (const SuiteInfo& info : AllSuites()) {
    for (const KeySizes& sizes : info.key_sizes) {
      const Response keys =
          engine_.Run(Generate(info.suite, sizes.role), random_);
      EXPECT_EQ(keys.private_key.size(), sizes.private_key) << info.name;
      EXPECT_EQ(keys.public_key.size(), sizes.public_key) << info.name;
      EXPECT_EQ(engine_.Run(Derive(info.suite, sizes.role, keys.private_key))
                    .public_key,
                keys.public_key)
          << info.name;
    }
  }
  EXPECT_EQ(FindSuite(Suite::kBigMontP751Of2016)->key_sizes[0].public_key, 658);
  EXPECT_EQ(
      FindSuite(Suite::kSidhP751Of2016)->key_sizes[1].compressed_public_key,
      328);
  EXPECT_EQ(FindSuite(Suite::kSikeP610Compressed)->ciphertext_bytes, 336);
}

class BackendTest : public testing::TestWithParam<std::string_view> {};

// The other tests take only the back ends that this CPU has, so a skip here
// shows which they lacked.
TEST_P(BackendTest, PassesItsSelfTest) {
  const Backend backend = ParseBackend(GetParam()).value();
  EXPECT_EQ(BackendName(backend), GetParam());
  if (!CpuCanRun(backend)) GTEST_SKIP() << "this CPU lacks the back end";
  EXPECT_EQ(Executor::Create({backend})->SelfTest(), absl::OkStatus());
}

INSTANTIATE_TEST_SUITE_P(, BackendTest,
                         testing::ValuesIn(kBackendNames.begin() + 1,
                                           kBackendNames.end()),
                         [](const auto& info) {
                           return std::string(info.param);
                         });

TEST_F(EngineTest, ListsTheChoicesForAnUnknownOption) {
  EXPECT_THAT(Engine::Create({static_cast<Backend>(9)}).status().message(),
              HasSubstr("it can run portable"));
  EXPECT_EQ(ParseDlogMethod("x").status().message(),
            "must be one of tables, on_the_fly");
}

// The self-test itself takes only the first suite of each subject.
TEST_F(EngineTest, EverySuitesKnownAnswerHolds) {
  Executor executor = *Executor::Create();
  for (const SuiteInfo& info : AllSuites()) {
    EXPECT_TRUE(FindScheme(info.suite)
                    ->known_answer()
                    .holds(executor.resources())
                    .value())
        << info.name;
  }
}

TEST_F(EngineTest, TheSelfTestNoticesAnotherAnswer) {
  // Other generators lead to another curve.
  sidh::ParameterSet altered = sidh::kP434;
  altered.bases = sidh::kP434Compressed.bases;
  Executor executor = *Executor::Create();
  EXPECT_FALSE(
      sidh::Sidh(altered).known_answer().holds(executor.resources()).value());
}

TEST_F(EngineTest, IgnoresTheFieldsThatAnOperationLacks) {
  const Request clean = Validate(kSidh, Role::kAlice, alice_.public_key);
  Request cluttered = clean;
  cluttered.encoding = static_cast<Encoding>(7);
  cluttered.skip_validation = true;
  cluttered.private_key = cluttered.ciphertext = AsBytes("junk");
  EXPECT_EQ(Verdict(engine_.Run(cluttered)), "VALID");
  const CheckedRequest checked = CheckedRequest::Of(cluttered).value();
  EXPECT_EQ(checked.lane_group(), CheckedRequest::Of(clean)->lane_group());
  EXPECT_EQ(checked.estimated_micros(), 520);
  cluttered.public_key = bob_.public_key;
  EXPECT_EQ(Verdict(engine_.Run(cluttered)), "WRONG_POINT_ORDER");
}

TEST_F(EngineTest, AnswersEveryCountFromOneToSeventeen) {
  const Suite suite = Suite::kSidhP434Compressed;
  Engine reference = *Engine::Create({Backend::kPortable});
  std::vector<Response> keys(17);
  SeededRandom random(2);
  reference.Run(std::vector(17, Generate(suite, Role::kAlice)), keys, random);
  for (const Backend backend : AvailableBackends()) {
    Engine engine = *Engine::Create({backend});
    std::vector<Request> requests;
    for (const Response& key : keys) {
      requests.push_back(Derive(suite, Role::kAlice, key.private_key));
      std::vector<Response> responses(requests.size());
      const RunStats stats = engine.Run(requests, responses);
      for (size_t i = 0; i < requests.size(); ++i)
        EXPECT_EQ(responses[i].public_key, keys[i].public_key);
      EXPECT_EQ(stats.singles + stats.lanes_used, requests.size());
      const bool has_lanes = FindScheme(suite)->PlanLanes(backend).lanes > 1;
      if (requests.size() == 1 || !has_lanes) EXPECT_EQ(stats.lane_passes, 0);
      if (requests.size() == 17 && has_lanes) EXPECT_EQ(stats.lanes_used, 16);
    }
  }
  // The lanes above needed different numbers of tries to find their bases.
  const auto counter = [](const Response& key) { return key.public_key[195]; };
  EXPECT_GE(counter(std::ranges::max(keys, {}, counter)) -
                counter(std::ranges::min(keys, {}, counter)),
            2);
}

TEST_F(EngineTest, AnswersAMixInOrder) {
  const Response compressed =
      engine_.Run(Compress(kSidh, Role::kBob, bob_.public_key));
  const Response secret = engine_.Run(
      Agree(kSidh, Role::kBob, bob_.private_key, alice_.public_key));
  std::vector<Request> requests;
  for (int i = 0; i < 8; ++i) {
    requests.push_back(
        Agree(kSidh, Role::kAlice, alice_.private_key, bob_.public_key));
    requests.push_back(
        Agree(kSidh, Role::kAlice, alice_.private_key, compressed.public_key));
    requests.push_back(
        Agree(kSidh, Role::kBob, bob_.private_key, alice_.public_key));
    requests.push_back(Agree(kSidh, Role::kBob, bob_.private_key, {}));
  }
  std::vector<Response> responses(requests.size());
  engine_.Run(requests, responses);
  for (size_t i = 0; i < requests.size(); ++i) {
    EXPECT_EQ(responses[i].shared_secret,
              i % 4 == 3 ? SecretBytes() : secret.shared_secret);
  }
}

TEST_F(EngineTest, NamesTheFieldAtFault) {
  EXPECT_THAT(Refused(Generate({}, Role::kAlice)),
              HasSubstr("BAD_FIELD: suite is unset"));
  EXPECT_THAT(Refused(Generate(static_cast<Suite>(-4))),
              HasSubstr("BAD_FIELD: suite -4 is unknown"));
  EXPECT_THAT(Refused(Generate(kSidh)), HasSubstr("BAD_FIELD: role is unset"));
  EXPECT_THAT(Refused(Generate(kSidh, static_cast<Role>(3))),
              HasSubstr("BAD_FIELD: role 3 is unknown"));
  EXPECT_THAT(Refused(Generate(kSike, Role::kBob)),
              HasSubstr("BAD_FIELD: role must be unset"));
  EXPECT_THAT(Refused(Generate(kSike, {}, Encoding::kPlain)),
              HasSubstr("BAD_FIELD: encoding must be unset"));
  EXPECT_THAT(Refused(Generate(kSidh, Role::kBob, static_cast<Encoding>(7))),
              HasSubstr("BAD_FIELD: encoding 7"));
  EXPECT_THAT(Refused(Encapsulate(kSidh, {})),
              HasSubstr("UNSUPPORTED_OPERATION: SIDH_P434 has no Encapsulate"));
  EXPECT_THAT(Refused(Compress(kSike, Role::kBob, {})),
              HasSubstr("UNSUPPORTED_OPERATION"));
}

TEST_F(EngineTest, SaysWhatAWrongKeyWouldFit) {
  EXPECT_EQ(Refused(Validate(kSidh, Role::kAlice, Bytes(329))),
            "WRONG_LENGTH: public_key has 329 bytes; SIDH_P434 takes 330, or "
            "197 compressed");
  EXPECT_THAT(Refused(Validate(kSidh, Role::kAlice, Bytes(378))),
              HasSubstr("fits SIDH_P503,"));
  EXPECT_THAT(
      Refused(Validate(Suite::kSidhP751Of2016, Role::kAlice, Bytes(328))),
      HasSubstr("the other role, Bob"));
  EXPECT_THAT(Refused(Decapsulate(kSike, Bytes(44), Bytes(236))),
              HasSubstr("takes 346. That length fits SIKE_P434_COMPRESSED"));
  EXPECT_THAT(Refused(Agree(kSidh, Role::kAlice, alice_.private_key,
                            alice_.public_key)),
              HasSubstr("peer_public_key has a point whose order is not 2^216. "
                        "It is a valid key of the other role"));
  const Response compressed =
      engine_.Run(Compress(kSidh, Role::kBob, bob_.public_key));
  EXPECT_THAT(Refused(Validate(kSidh, Role::kAlice, compressed.public_key)),
              HasSubstr("other role: Bob's"));
  EXPECT_THAT(Refused(Validate(kSidh, Role::kAlice, Bytes(197, 1))),
              Not(HasSubstr("other role")));
}

TEST_F(EngineTest, ChecksPrivateKeysBeforePeers) {
  const auto verdict = [&](Suite suite, Role role, const Bytes& key) {
    return Verdict(engine_.Run(Derive(suite, role, key)));
  };
  EXPECT_THAT(Refused(Agree(kSidh, Role::kBob, alice_.private_key, {})),
              HasSubstr("BAD_PRIVATE_KEY: private_key has 27 bytes; SIDH_P434 "
                        "takes 28 for Bob. That length fits Alice"));
  Bytes key(alice_.private_key.begin(), alice_.private_key.end());
  key.push_back(0);
  EXPECT_EQ(engine_.Run(Derive(kSidh, Role::kAlice, key)).public_key,
            alice_.public_key);
  key.back() = 1;
  EXPECT_EQ(verdict(kSidh, Role::kAlice, key), "BAD_PRIVATE_KEY");
  EXPECT_EQ(verdict(kSidh, Role::kBob, key), "VALID");
  key.back() = 2;
  EXPECT_EQ(verdict(kSidh, Role::kBob, key), "BAD_PRIVATE_KEY");

  key.assign(48, 0);
  for (int k = 0; k <= 6; ++k) {
    key[0] = k;
    EXPECT_EQ(verdict(Suite::kSidhP751Of2016, Role::kAlice, key) == "VALID",
              k > 0 && k % 2 == 0)
        << k;
    EXPECT_EQ(verdict(Suite::kSidhP751Of2016, Role::kBob, key) == "VALID",
              k > 0 && k % 3 == 0)
        << k;
  }
  key.back() = 0x0f;  // Still a multiple of 6.
  EXPECT_EQ(verdict(Suite::kSidhP751Of2016, Role::kBob, key),
            "BAD_PRIVATE_KEY");
}

TEST_F(EngineTest, ChecksEachPartOfASikePrivateKey) {
  const Suite suite = Suite::kSikeP434Compressed;
  const Response keys = engine_.Run(Generate(suite), random_);
  // The low bit of k, and the tops of a scalar, of A, of the hints and of the
  // kernel.
  for (const size_t at :
       {16, 43 + 27, 43 + 84 + 54, 43 + 196, 43 + 197 + 109}) {
    SecretBytes key = keys.private_key;
    key[at] = 0xff;
    EXPECT_THAT(Refused(Decapsulate(suite, key, Bytes(236))),
                HasSubstr("BAD_PRIVATE_KEY"))
        << at;
  }
}

Request Seal(Suite suite, Role role, ByteView key) {
  return {.operation = Operation::kSealPrivateKey,
          .suite = suite,
          .role = role,
          .private_key = key};
}

TEST_F(EngineTest, SealingRefusesExactlyWhatDerivingRefuses) {
  int refused_by_computing = 0;
  for (const SuiteInfo& info : AllSuites()) {
    // Its keys are checked by the code of the shorter primes.
    if (info.suite == Suite::kCtidh2048) continue;
    const Role role = info.key_sizes.back().role;
    const SecretBytes sound =
        engine_.Run(Generate(info.suite, role), random_).private_key;
    // For ML-KEM the second is the expanded key, and for SIKE the cut one.
    const SecretBytes other_form =
        FindScheme(info.suite)->CanonicalPrivateKey(sound).value();
    std::vector<SecretBytes> keys = {sound,
                                     other_form,
                                     sound,
                                     other_form,
                                     SecretBytes(sound.size()),
                                     SecretBytes(sound.size(), 0xff),
                                     SecretBytes(3)};
    keys[2][sound.size() / 3] ^= 1;
    std::fill_n(keys[3].begin(), 24, 0);
    for (const SecretBytes& key : keys) {
      SCOPED_TRACE(testing::Message()
                   << info.name << " " << &key - keys.data());
      const Response sealed = engine_.Run(Seal(info.suite, role, key));
      EXPECT_EQ(sealed.status,
                engine_.Run(Derive(info.suite, role, key)).status);
      EXPECT_EQ(sealed.private_key, sealed.status.ok() ? key : SecretBytes());
      EXPECT_TRUE(sealed.public_key.empty());
      refused_by_computing +=
          !sealed.status.ok() && CheckPrivateKey(info.suite, role, key).ok();
    }
  }
  // Each of SIKE's ten suites and ML-KEM's two has such a key.
  EXPECT_GE(refused_by_computing, 12);
}

TEST_F(EngineTest, SealingNamesTheRoundThatAKeyBelongsTo) {
  const Response keys = engine_.Run(Generate(Suite::kSikeP503Round1), random_);
  EXPECT_THAT(Refused(Seal(Suite::kSikeP503, {}, keys.private_key)),
              HasSubstr("It is a key of round 1: use SIKE_P503_ROUND1"));
}

TEST_F(EngineTest, SealingIsLongOnlyWhereItComputes) {
  for (const Suite suite : {Suite::kCtidh511, Suite::kCtidh512X25519, kSike}) {
    const SecretBytes key = engine_.Run(Generate(suite), random_).private_key;
    const CheckedRequest seal = *CheckedRequest::Of(Seal(suite, {}, key));
    const CheckedRequest derive = *CheckedRequest::Of(Derive(suite, {}, key));
    EXPECT_EQ(derive.is_paced(), suite != kSike);
    EXPECT_FALSE(seal.is_paced());
    EXPECT_EQ(seal.estimated_micros(),
              suite == kSike ? derive.estimated_micros() : 10);
  }
}

TEST_F(EngineTest, SkippingValidationKeepsTheCheapChecks) {
  for (const Case& c : OwnCases("invalid_keys.json")) {
    if (c.SidhSuite() != kSidh) continue;
    const std::string& reason = c.Text("reason");
    const bool cheap = reason == "NON_CANONICAL" ||
                       reason == "DEGENERATE_CURVE" ||
                       reason == "SUBFIELD_CURVE";
    const Response& own = c.Owner() == Role::kAlice ? bob_ : alice_;
    EXPECT_EQ(
        Verdict(engine_.Run(Agree(kSidh, Other(c.Owner()), own.private_key,
                                  c["public_key"], true))),
        cheap ? reason : "VALID");
  }
}

TEST_F(EngineTest, AFailedRandomSourceYieldsNoKey) {
  ScriptedRandom empty;
  for (const Request& request : {Generate(kSidh, Role::kBob), Generate(kSike),
                                 Generate(Suite::kXWing)}) {
    const Response response = engine_.Run(request, empty);
    EXPECT_EQ(response.status.code(), absl::StatusCode::kInternal);
    EXPECT_TRUE(response.private_key.empty());
  }
}

TEST_F(EngineTest, ASourceThatIsStuckYieldsNoKey) {
  struct Zeros : RandomSource {
    absl::Status Fill(MutableByteView out) override {
      std::ranges::fill(out, 0);
      return absl::OkStatus();
    }
  } zeros;
  EXPECT_EQ(
      engine_.Run(Generate(Suite::kSidhP751Of2016, Role::kBob), zeros).status,
      absl::InternalError("the random source yields no usable key"));
  NistDrbg short_seed(Bytes(47));
  EXPECT_EQ(engine_.Run(Generate(kSike), short_seed).status,
            absl::InvalidArgumentError("a NIST seed has 48 bytes"));
}

TEST_F(EngineTest, AnotherEngineCanTakeItsPlace) {
  engine_ = *Engine::Create({Backend::kPortable});
  EXPECT_EQ(engine_.Run(Derive(kSidh, Role::kBob, bob_.private_key)).public_key,
            bob_.public_key);
}

TEST_F(EngineTest, ATraceEndsOnThePublicKeysCurve) {
  struct Walk {
    Suite suite;
    Role role;
    size_t steps;
    int first_degree;
  };
  for (const Walk& walk :
       {Walk{kSidh, Role::kBob, 137, 3},
        Walk{Suite::kSidhP610, Role::kAlice, 153, 2},
        Walk{Suite::kBigMontP751Of2016, Role::kAlice, 186, 4},
        Walk{Suite::kSikeP434Compressed, {}, 108, 4}}) {
    const Response keys = engine_.Run(Generate(walk.suite, walk.role), random_);
    const std::vector<WalkStep> steps =
        *TraceWalkVartime(walk.suite, walk.role, keys.private_key);
    const CurveInfo curve =
        InspectKey(walk.suite, walk.role, keys.public_key)->curve;
    ASSERT_EQ(steps.size(), walk.steps + 1);
    EXPECT_EQ(steps[1].degree, walk.first_degree);
    // j is 287496 for A = 6, and 1728 for A = 0.
    EXPECT_THAT(
        ToHex(steps[0].curve.j_invariant),
        testing::StartsWith(walk.steps == 186 ? "c0060000" : "08630400"));
    EXPECT_EQ(ToHex(steps.back().curve.a), ToHex(curve.a));
    EXPECT_EQ(ToHex(steps.back().curve.j_invariant), ToHex(curve.j_invariant));
    EXPECT_EQ(
        ToHex(engine_.Run(Validate(walk.suite, walk.role, keys.public_key))
                  .j_invariant),
        ToHex(curve.j_invariant));
  }
  EXPECT_EQ(ReasonOf(InspectKey(kSidh, Role::kBob, Bytes(330)).status()),
            Reason::kDegenerateCurve);
  EXPECT_EQ(ReasonOf(TraceWalkVartime(Suite::kXWing, {}, Bytes(32)).status()),
            Reason::kUnsupportedOperation);
}

}  // namespace
}  // namespace isokex
