// Key exchange, validation and compression, on every back end.

#include <algorithm>
#include <string>
#include <vector>

#include "core/suite.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/core/support/cases.h"
#include "tests/core/support/checklist.h"
#include "tests/core/support/runner.h"

namespace isokex {
namespace {

class SidhTest : public testing::TestWithParam<Runner> {
 protected:
  void CheckExchanges(const std::vector<Case>& cases,
                      Suite fixed = Suite::kUnspecified) {
    Checklist list(GetParam());
    for (const Case& c : cases) {
      const Suite suite = fixed == Suite::kUnspecified ? c.SidhSuite() : fixed;
      // Microsoft's library leaves the end of Bob's compressed key
      // uninitialised.
      Bytes bob_public(c["bob_public"].begin(), c["bob_public"].end());
      if (FindSuite(suite)->name.ends_with("COMPRESSED")) {
        const size_t scalar = FindSuite(suite)->key_sizes[0].private_key;
        std::fill(bob_public.begin() + 3 * scalar +
                      FindSuite(suite)->shared_secret_bytes + 2,
                  bob_public.end(), 0);
      }
      list.Expect(Derive(suite, Role::kAlice, c["alice_private"]),
                  &Response::public_key, c["alice_public"]);
      list.Expect(Derive(suite, Role::kBob, c["bob_private"]),
                  &Response::public_key, bob_public);
      list.Expect(
          Agree(suite, Role::kAlice, c["alice_private"], c["bob_public"]),
          &Response::shared_secret, c["shared_secret"]);
      list.Expect(Agree(suite, Role::kBob, c["bob_private"], c["alice_public"]),
                  &Response::shared_secret, c["shared_secret"]);
    }
    list.Run();
  }

  void CheckCompression(const std::vector<Case>& cases) {
    Checklist list(GetParam()), logarithms(GetParam());
    for (const Case& c : cases) {
      const Suite suite = c.SidhSuite();
      const Role role = c.Owner();
      if (GetParam().slow && suite != Suite::kSidhP434) continue;
      list.Expect(Derive(suite, role, c["private_key"], Encoding::kPlain),
                  &Response::public_key, c["plain"]);
      logarithms.Expect(
          Derive(suite, role, c["private_key"], Encoding::kCompressed),
          &Response::public_key, c["compressed"]);
      if (c.Has("reason")) {
        list.ExpectVerdict(Compress(suite, role, c["plain"]), c.Text("reason"));
        list.ExpectVerdict(Decompress(suite, role, c["compressed"]),
                           c.Text("reason"));
        continue;
      }
      logarithms.Expect(Compress(suite, role, c["plain"]),
                        &Response::public_key, c["compressed"]);
      list.Expect(Decompress(suite, role, c["compressed"]),
                  &Response::public_key, c["decompressed"]);
      if (GetParam().slow) continue;
      list.Expect(Compress(suite, role, c["decompressed"]),
                  &Response::public_key, c["compressed"]);
      list.Expect(Compress(suite, role, c["compressed"]), &Response::public_key,
                  c["compressed"]);
      list.Expect(Decompress(suite, role, c["plain"]), &Response::public_key,
                  c["plain"]);
    }
    list.Run();
    logarithms.Run(DlogMethod::kTables);
    logarithms.Run(DlogMethod::kOnTheFly);
  }

  void CheckVerdicts(const std::vector<Case>& cases) {
    Checklist list(GetParam());
    for (const Case& c : cases) {
      const Suite suite = c.SidhSuite();
      list.ExpectVerdict(Validate(suite, c.Owner(), c["public_key"]),
                         c.Text("reason"));
      if (GetParam().slow) continue;
      list.ExpectVerdict(Compress(suite, c.Owner(), c["public_key"]),
                         c.Text("reason"));
      list.ExpectVerdict(OnKey(Operation::kAcceptExchange, suite,
                               Other(c.Owner()), c["public_key"]),
                         c.Text("reason"));
    }
    list.Run();
  }
};

#define CASES_OR_SKIP(name, file)                   \
  const std::vector<Case> name = SharedCases(file); \
  if ((name).empty()) GTEST_SKIP() << kNoVectors

TEST_P(SidhTest, MatchesMicrosoftsExchanges) {
  CASES_OR_SKIP(cases, "exchange.json");
  std::vector<Case> chosen = cases;
  if (GetParam().slow)
    std::erase_if(chosen, [](const Case& c) {
      return c.SidhSuite() != Suite::kSidhP434;
    });
  CheckExchanges(chosen);
}

TEST_P(SidhTest, FindsABasisBeyondMicrosoftsTable) {
  CASES_OR_SKIP(cases, "rare_basis_index.json");
  if (GetParam().slow) GTEST_SKIP() << "too slow in emulation";
  CheckExchanges(cases);
}

TEST_P(SidhTest, MatchesTheHybridVectors) {
  CASES_OR_SKIP(cases, "bigmont_hybrid.json");
  CheckExchanges(cases, Suite::kBigMontP751Of2016);
}

TEST_P(SidhTest, MatchesTheCompressionVectors) {
  CASES_OR_SKIP(cases, "compression.json");
  if (GetParam().slow) GTEST_SKIP() << "too slow in emulation";
  CheckCompression(cases);
}

TEST_P(SidhTest, RefusesTheInvalidVectors) {
  CASES_OR_SKIP(cases, "invalid_keys.json");
  if (GetParam().slow) GTEST_SKIP() << "too slow in emulation";
  CheckVerdicts(cases);
}

TEST_P(SidhTest, CompressesTheSmallestAndLargestKeys) {
  CheckCompression(OwnCases("compression.json"));
}

TEST_P(SidhTest, GivesEachInvalidKeyItsReason) {
  CheckVerdicts(OwnCases("invalid_keys.json"));
}

TEST_P(SidhTest, AnswersEveryValueOfEveryHintByte) {
  if (GetParam().slow) GTEST_SKIP() << "too slow in emulation";
  for (const Case& c : OwnCases("hint_bytes.json")) {
    const Response own =
        GetParam().Run(Generate(c.SidhSuite(), Other(c.Owner())));
    std::vector<Bytes> keys(256, FromHex(c.Text("public_key")));
    std::vector<Request> unchecked;
    Checklist list(GetParam());
    for (int value = 0; value < 256; ++value) {
      keys[value][std::stoi(c.Text("byte"))] = value;
      const auto reason = static_cast<Reason>(c.Text("reasons")[value] - '0');
      list.ExpectVerdict(Validate(c.SidhSuite(), c.Owner(), keys[value]),
                         reason == Reason::kUnspecified
                             ? "VALID"
                             : std::string(ReasonName(reason)));
      unchecked.push_back(Agree(c.SidhSuite(), Other(c.Owner()),
                                own.private_key, keys[value], true));
    }
    list.Run();
    const std::vector<Response> responses = GetParam().Run(unchecked);
    for (int value = 0; value < 256; ++value) {
      const Response& response = responses[value];
      EXPECT_TRUE(response.status.ok() ||
                  (c.Text("reasons")[value] != '0' &&
                   IsKeyFault(ReasonOf(response.status))));
    }
  }
}

TEST_P(SidhTest, CompressingAgainGivesTheFirstHintsAndZeroPadding) {
  const Runner& runner = GetParam();
  if (runner.slow) GTEST_SKIP() << "too slow in emulation";
  int changed = 0;
  for (const Case& c : OwnCases("hint_bytes.json")) {
    const auto compress = [&](ByteView key) {
      return runner.Run(Compress(c.SidhSuite(), c.Owner(), key)).public_key;
    };
    Bytes key = FromHex(c.Text("public_key"));
    const Bytes first = compress(key);
    if (c.Owner() == Role::kBob) {
      key.back() = 0xff;
      EXPECT_EQ(compress(key), first);
    }
    // The last value of this byte that names a basis.
    const size_t byte = std::stoi(c.Text("byte"));
    key[byte] = c.Text("reasons").rfind('0');
    const Bytes again = compress(key);
    ASSERT_EQ(again.size(), key.size());
    EXPECT_EQ(
        again,
        compress(
            runner.Run(Decompress(c.SidhSuite(), c.Owner(), key)).public_key));
    changed += (again[byte] ^ key[byte]) % 0x80 != 0;
  }
  EXPECT_GE(changed, 3);
}

TEST_P(SidhTest, ABadKeyInAnyLaneLeavesTheOthersAlone) {
  const Runner& runner = GetParam();
  if (runner.slow) GTEST_SKIP() << "too slow in emulation";
  const Suite suite = Suite::kSidhP434;
  SeededRandom random(1);
  const std::vector<Response> peers =
      runner.Run(std::vector(kMaxLanes, Generate(suite, Role::kBob)), random);
  const Response own = runner.Run(Generate(suite, Role::kAlice), random);
  std::vector<Response> secrets;
  secrets.reserve(peers.size());
  for (const Response& peer : peers)
    secrets.push_back(
        runner.Run(Agree(suite, Role::kBob, peer.private_key, own.public_key)));
  size_t position = 0;
  for (const Case& bad : OwnCases("invalid_keys.json")) {
    if (bad.SidhSuite() != suite || bad.Owner() != Role::kBob) continue;
    Checklist list(runner);
    for (size_t i = 0; i < kMaxLanes; ++i) {
      if (i == position % kMaxLanes) {
        list.ExpectVerdict(
            Agree(suite, Role::kAlice, own.private_key, bad["public_key"]),
            bad.Text("reason"));
      } else {
        list.Expect(
            Agree(suite, Role::kAlice, own.private_key, peers[i].public_key),
            &Response::shared_secret, secrets[i].shared_secret);
      }
    }
    list.Run();
    ++position;
  }
  EXPECT_GE(position, 2 * kMaxLanes);
}

// Private keys are drawn for the plain suite, so most are no multiple of ell.
TEST_P(SidhTest, AllMixesOfEncodingsGiveOneSecret) {
  const Runner& runner = GetParam();
  SeededRandom random(2);
  for (const SuiteInfo& info : AllSuites()) {
    const Suite suite = info.suite;
    if (info.kind != Kind::kKeyExchange || !runner.Has(suite)) continue;
    if (runner.slow && suite != Suite::kSidhP610Compressed) continue;
    SCOPED_TRACE(info.name);
    const int number = static_cast<int>(suite);
    const Suite source = info.name.ends_with("COMPRESSED")
                             ? static_cast<Suite>(number - 4)
                             : suite;
    const Runner fast = RealRunners().back();
    const size_t count = runner.slow ? 1 : 4;
    const auto alice =
        fast.Run(std::vector(count, Generate(source, Role::kAlice)), random);
    const auto bob =
        fast.Run(std::vector(count, Generate(source, Role::kBob)), random);
    std::deque<Response> keys;
    Checklist list(runner);
    for (size_t i = 0; i < count; ++i) {
      const Response secret =
          fast.Run(Agree(suite, Role::kAlice, alice[i].private_key,
                         fast.Run(Derive(suite, Role::kBob, bob[i].private_key,
                                         Encoding::kPlain))
                             .public_key));
      ASSERT_EQ(secret.shared_secret.size(), info.shared_secret_bytes);
      for (const Role role : {Role::kAlice, Role::kBob}) {
        const ByteView own =
            (role == Role::kAlice ? alice : bob)[i].private_key;
        const ByteView peer =
            (role == Role::kAlice ? bob : alice)[i].private_key;
        const Bytes& plain =
            keys.emplace_back(fast.Run(Derive(suite, Other(role), peer,
                                              Encoding::kPlain)))
                .public_key;
        const Bytes& compressed =
            keys.emplace_back(fast.Run(Compress(suite, Other(role), plain)))
                .public_key;
        list.Expect(Derive(suite, Other(role), peer, Encoding::kCompressed),
                    &Response::public_key, compressed);
        if (!runner.slow)
          list.Expect(Agree(suite, role, own, plain), &Response::shared_secret,
                      secret.shared_secret);
        list.Expect(Agree(suite, role, own, compressed),
                    &Response::shared_secret, secret.shared_secret);
      }
    }
    list.Run(number % 2 == 0 ? DlogMethod::kTables : DlogMethod::kOnTheFly);
  }
}

// Lists the suites and roles that make or take plain keys.
std::vector<std::pair<const SuiteInfo*, Role>> OwnersOfPlainKeys() {
  std::vector<std::pair<const SuiteInfo*, Role>> owners;
  for (const SuiteInfo& info : AllSuites()) {
    if (!info.name.starts_with("SI")) continue;
    if (info.kind == Kind::kKem && info.name.ends_with("COMPRESSED")) continue;
    for (const KeySizes& sizes : info.key_sizes)
      owners.emplace_back(&info, sizes.role);
  }
  return owners;
}

Bytes PlainKeyOf(Suite suite, Role role, RandomSource& random) {
  const Encoding plain =
      role == Role::kUnspecified ? Encoding::kUnspecified : Encoding::kPlain;
  return Engine::Create()->Run(Generate(suite, role, plain), random).public_key;
}

// This also shows that every constant of kKeyPairings follows from its
// generators.
TEST_P(SidhTest, NamesTheSuiteOfEveryOtherEditionsKey) {
  const Runner& runner = GetParam();
  if (runner.slow) GTEST_SKIP() << "too slow in emulation";
  SeededRandom random(4);
  int refused = 0;
  for (const auto& [maker, role] : OwnersOfPlainKeys()) {
    if (!runner.Has(maker->suite)) continue;
    const Bytes key = PlainKeyOf(maker->suite, role, random);
    const sidh::ParameterSet& made = *SetOf(maker->suite);
    for (const auto& [taker, expected] : OwnersOfPlainKeys()) {
      const sidh::ParameterSet& named = *SetOf(taker->suite);
      // SIKE's keys are Bob's.
      if (named.prime_name != made.prime_name ||
          (role == Role::kAlice) != (expected == Role::kAlice))
        continue;
      SCOPED_TRACE(testing::Message() << maker->name << " as " << taker->name
                                      << ", role " << static_cast<int>(role));
      const Response answer = runner.Run(Validate(taker->suite, expected, key));
      if (&named == &made) {
        EXPECT_EQ(Verdict(answer), "VALID");
      } else if (role != Role::kAlice &&
                 (&named == SetOf(Suite::kSidhP751Of2016) ||
                  &made == SetOf(Suite::kSidhP751Of2016))) {
        // Bob's points of 2016 are no basis, which an earlier check finds.
        EXPECT_THAT(Verdict(answer),
                    testing::AnyOf("DEPENDENT_POINTS", "WRONG_ORIENTATION"));
      } else {
        ++refused;
        EXPECT_EQ(Verdict(answer), "OTHER_SUITE");
        // The final round of SIKE shares its keys with SIDH.
        std::string name(maker->name);
        if (made.edition.suffix.empty())
          name.replace(0, 4, taker->name.substr(0, 4));
        EXPECT_THAT(
            answer.status.message(),
            testing::HasSubstr("public_key was made under " + name + ","));
      }
    }
  }
  EXPECT_EQ(refused, runner.Has(Suite::kSidhP751) ? 40 : 6);
}

TEST_P(SidhTest, RefusesTheTwinsKeyInAnyLaneAndOperation) {
  const Runner& runner = GetParam();
  const bool has_p434 = runner.Has(Suite::kSidhP434);
  const Suite suite = has_p434 ? Suite::kSidhP434 : Suite::kSidhP610;
  const Suite twin =
      has_p434 ? Suite::kSidhP434Compressed : Suite::kSidhP610Compressed;
  SeededRandom random(5);
  for (const Role role : {Role::kAlice, Role::kBob}) {
    const Bytes own = PlainKeyOf(suite, role, random),
                foreign = PlainKeyOf(twin, role, random);
    const Response peer =
        Engine::Create()->Run(Generate(suite, Other(role)), random);
    Checklist list(runner);
    for (size_t lane = 0; lane < kMaxLanes; ++lane) {
      const bool is_foreign = lane % 3 == 0;
      list.ExpectVerdict(Validate(suite, role, is_foreign ? foreign : own),
                         is_foreign ? "OTHER_SUITE" : "VALID");
    }
    if (!runner.slow) {
      for (const Request& request :
           {Agree(suite, Other(role), peer.private_key, foreign),
            OnKey(Operation::kAcceptExchange, suite, Other(role), foreign),
            Compress(suite, role, foreign), Decompress(suite, role, foreign)}) {
        list.ExpectVerdict(request, "OTHER_SUITE");
      }
      if (role == Role::kBob)
        list.ExpectVerdict(Encapsulate(Suite::kSikeP434, foreign),
                           "OTHER_SUITE");
      list.ExpectVerdict(Agree(suite, Other(role), peer.private_key, foreign,
                               /*skip_validation=*/true),
                         "VALID");
    }
    list.Run();
  }
}

// Scaling a key's points by a unit multiplies its pairing's exponent by a
// square. With this many keys, several have the twin's pairing at the first
// filter's order.
TEST_P(SidhTest, AcceptsDecompressedKeys) {
  if (GetParam().slow) GTEST_SKIP() << "too slow in emulation";
  Engine engine = *Engine::Create();
  SeededRandom random(6);
  for (const Suite suite : {Suite::kSidhP434, Suite::kSidhP434Compressed}) {
    for (const Role role : {Role::kAlice, Role::kBob}) {
      std::deque<Response> keys;
      Checklist list(GetParam());
      for (int i = 0; i < 24; ++i) {
        const Response made =
            engine.Run(Generate(suite, role, Encoding::kCompressed), random);
        keys.push_back(engine.Run(Decompress(suite, role, made.public_key)));
        list.ExpectVerdict(Validate(suite, role, keys.back().public_key),
                           "VALID");
      }
      list.Run();
    }
  }
}

// One key's pairings and logarithms may share lanes, and then go their own way.
TEST_P(SidhTest, CompressesALoneKeyAsPortableDoes) {
  const Runner& runner = GetParam();
  if (!runner.Has(Suite::kSidhP610) || runner.lanes() > 1)
    GTEST_SKIP() << "not for single calls";
  const Runner portable = RealRunners().front();
  for (const Request& request :
       {Generate(Suite::kSidhP610, Role::kAlice, Encoding::kCompressed),
        Generate(Suite::kSidhP610Compressed, Role::kBob),
        Generate(Suite::kSikeP610Compressed)}) {
    SeededRandom ours(3), theirs(3);
    const Response expected = portable.Run(request, theirs);
    ASSERT_EQ(expected.status, absl::OkStatus());
    EXPECT_EQ(ToHex(runner.Run(request, ours).public_key),
              ToHex(expected.public_key));
    if (request.role != Role::kUnspecified) continue;
    const Request encapsulate = Encapsulate(request.suite, expected.public_key);
    EXPECT_EQ(ToHex(runner.Run(encapsulate, ours).ciphertext),
              ToHex(portable.Run(encapsulate, theirs).ciphertext));
  }
}

INSTANTIATE_TEST_SUITE_P(, SidhTest, testing::ValuesIn(AllRunners()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace isokex
