// CTIDH and its hybrids, through the engine.

#include "core/ctidh/ctidh.h"

#include <cstdlib>
#include <deque>
#include <fstream>
#include <map>
#include <tuple>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/ctidh/context.h"
#include "core/ctidh/primes/csidh_p511.h"
#include "core/ctidh/private_key.h"
#include "core/engine/catalog.h"
#include "core/engine/operations.h"
#include "core/engine/passes.h"
#include "core/engine/study.h"
#include "core/primitives/hash.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/core/support/cases.h"
#include "tests/core/support/checklist.h"

namespace isokex {
namespace {

constexpr Suite kSmall = Suite::kCtidh511;

Engine& TheEngine() {
  static auto* const engine = new Engine(*Engine::Create());
  return *engine;
}

Response KeyPair(Suite suite, uint64_t seed) {
  SeededRandom random(seed);
  return TheEngine().Run(Generate(suite), random);
}

// The bytes of the key with this A, which may be negative.
Bytes KeyOfCurve(int a) {
  using P = ctidh::P511;
  auto written =
      ReducedProduct<P::kValue>(P::Integer{static_cast<uint64_t>(std::abs(a))},
                                PowerOfTwoMod<P::kValue>(1024));
  if (a < 0) SubWords(written, P::kValue, written);
  Bytes key(64);
  WordsToBytes(written, key);
  return key;
}

SecretBytes Negated(SecretBytes key) {
  for (uint8_t& exponent : key) exponent = -exponent;
  return key;
}

// Null without ISOKEX_VECTORS.
nlohmann::json Vectors(const char* file) {
  const char* folder = std::getenv("ISOKEX_VECTORS");
  if (folder == nullptr || *folder == '\0') return {};
  return nlohmann::json::parse(std::ifstream(absl::StrCat(folder, "/", file)));
}

Bytes Field(const nlohmann::json& entry, const char* name) {
  return FromHex(entry[name].get<std::string>());
}

void CheckExchanges(Engine& engine, Suite suite,
                    const nlohmann::json& exchanges, size_t most) {
  std::deque<Bytes> kept;
  std::vector<Request> requests;
  std::vector<std::string> expected;
  for (size_t i = 0; i < std::min(most, exchanges.size()); ++i) {
    const Bytes& key = kept.emplace_back(Field(exchanges[i], "alice_private"));
    requests.push_back(Derive(suite, {}, key));
    expected.push_back(exchanges[i]["alice_public"]);
    requests.push_back(Agree(
        suite, {}, key, kept.emplace_back(Field(exchanges[i], "bob_public"))));
    expected.push_back(exchanges[i]["shared_secret"]);
  }
  std::vector<Response> responses(requests.size());
  engine.Run(requests, responses);
  for (size_t i = 0; i < responses.size(); ++i)
    EXPECT_EQ(
        ToHex(responses[i].public_key) + ToHex(responses[i].shared_secret),
        expected[i])
        << i << responses[i].status;
}

// Yields SHAKE256 of a seed.
class Stream final : public RandomSource {
 public:
  explicit Stream(ByteView seed) { EXPECT_TRUE(Shake256({seed}, bytes_).ok()); }
  absl::Status Fill(MutableByteView out) override {
    std::ranges::copy(ByteView(bytes_).subspan(used, out.size()), out.begin());
    used += out.size();
    return absl::OkStatus();
  }
  size_t used = 0;

 private:
  Bytes bytes_ = Bytes(1 << 16);
};

TEST(CtidhTest, AgreesWithTheVectorsOfHighctidh) {
  const nlohmann::json vectors = Vectors("ctidh.json");
  if (vectors.is_null()) GTEST_SKIP() << kNoVectors;
  for (const auto& [name, suite] :
       std::map<std::string, Suite>{{"ctidh511", kSmall},
                                    {"ctidh512", Suite::kCtidh512},
                                    {"ctidh1024", Suite::kCtidh1024},
                                    {"ctidh2048", Suite::kCtidh2048}}) {
    SCOPED_TRACE(name);
    const nlohmann::json& set = vectors[name];
    for (const Backend backend : AvailableBackends()) {
      Engine engine = *Engine::Create({backend});
      const bool is_fast = backend == AvailableBackends().back() ||
                           FindScheme(suite)->PlanLanes(backend).lanes > 1;
      CheckExchanges(engine, suite, set["exchanges"], is_fast ? SIZE_MAX : 1);
    }
    for (const auto& entry : set["cancelling_exchanges"])
      EXPECT_EQ(Verdict(TheEngine().Run(Agree(suite, {},
                                              Field(entry, "alice_private"),
                                              Field(entry, "bob_public")))),
                "DEGENERATE_CURVE");
    for (const auto& entry : set["invalid_public_keys"])
      EXPECT_EQ(Verdict(TheEngine().Run(
                    Validate(suite, {}, Field(entry, "public_key")))),
                entry["reason"].get<std::string>())
          << entry["note"];
    for (const auto& entry : set["invalid_private_keys"])
      EXPECT_EQ(Verdict(TheEngine().Run(
                    Derive(suite, {}, Field(entry, "private_key")))),
                entry["reason"].get<std::string>())
          << entry["note"];
    for (const auto& entry : set["sampled_private_keys"]) {
      Stream stream(Field(entry, "shake256_seed"));
      EXPECT_EQ(ToHex(*DrawPrivateKey(
                    As<ctidh::Ctidh>(*FindScheme(suite))->set(), stream)),
                entry["private_key"].get<std::string>());
      EXPECT_EQ(stream.used, entry["bytes_consumed"].get<size_t>());
    }
  }
}

TEST(CtidhTest, AgreesWithTheHybridsOfKatzenpost) {
  const nlohmann::json vectors = Vectors("ctidh_hybrids.json");
  if (vectors.is_null()) GTEST_SKIP() << kNoVectors;
  CheckExchanges(TheEngine(), Suite::kCtidh512X25519,
                 vectors["SUITE_CTIDH_512_X25519"], SIZE_MAX);
  CheckExchanges(TheEngine(), Suite::kCtidh1024X25519,
                 vectors["SUITE_CTIDH_1024_X25519"], SIZE_MAX);
}

TEST(CtidhTest, EachBadPublicKeyGetsItsReason) {
  const Response own = KeyPair(kSmall, 1);
  Bytes p(64);
  WordsToBytes(ctidh::P511::kValue, p);
  const Bytes twist =
      TheEngine().Run(Derive(kSmall, {}, Negated(own.private_key))).public_key;
  const struct {
    Bytes key;
    std::string_view validated, skipped;
  } cases[] = {{Bytes(63), "WRONG_LENGTH", "WRONG_LENGTH"},
               {p, "NON_CANONICAL", "NON_CANONICAL"},
               {KeyOfCurve(0), "DEGENERATE_CURVE", "DEGENERATE_CURVE"},
               {KeyOfCurve(2), "DEGENERATE_CURVE", "DEGENERATE_CURVE"},
               {KeyOfCurve(-2), "DEGENERATE_CURVE", "DEGENERATE_CURVE"},
               {KeyOfCurve(1), "NOT_SUPERSINGULAR", "VALID"},
               {KeyOfCurve(6), "VALID", "VALID"},
               {twist, "DEGENERATE_CURVE", "DEGENERATE_CURVE"}};
  for (const auto& [key, validated, skipped] : cases) {
    EXPECT_EQ(Verdict(TheEngine().Run(Agree(kSmall, {}, own.private_key, key))),
              validated);
    EXPECT_EQ(
        Verdict(TheEngine().Run(Agree(kSmall, {}, own.private_key, key, true))),
        skipped);
  }
}

TEST(CtidhTest, APrivateKeyKeepsItsBounds) {
  // The first batch has two degrees and six steps.
  for (const auto& [first, second, verdict] :
       std::vector<std::tuple<int, int, std::string>>{
           {6, 0, "VALID"},
           {-3, 3, "VALID"},
           {-4, 3, "BAD_PRIVATE_KEY"},
           {0, 0, "BAD_PRIVATE_KEY"},
           {-128, 0, "BAD_PRIVATE_KEY"},
           {-128, -128, "BAD_PRIVATE_KEY"}}) {
    Bytes key(74);
    key[0] = first;
    key[1] = second;
    EXPECT_EQ(Verdict({CheckPrivateKey(kSmall, {}, key)}), verdict) << first;
  }
}

TEST(CtidhTest, AHybridIsItsHalvesAndFailsWhole) {
  for (const auto& [suite, half, x25519_is_first] :
       {std::tuple(Suite::kCtidh512X25519, Suite::kCtidh512, false),
        {Suite::kCtidh1024X25519, Suite::kCtidh1024, true}}) {
    const auto curve_part = [&](ByteView both) {
      return x25519_is_first ? both.subspan(32) : both.first(both.size() - 32);
    };
    const Response own = KeyPair(suite, 1), peer = KeyPair(suite, 2);
    const Response agreed =
        TheEngine().Run(Agree(suite, {}, own.private_key, peer.public_key));
    EXPECT_EQ(ToHex(curve_part(agreed.shared_secret)),
              ToHex(TheEngine()
                        .Run(Agree(half, {}, curve_part(own.private_key),
                                   curve_part(peer.public_key)))
                        .shared_secret));
    Bytes low_order = peer.public_key, ordinary = peer.public_key;
    std::fill_n(x25519_is_first ? low_order.begin() : low_order.end() - 32, 32,
                0);
    ordinary[40] ^= 1;
    for (const auto& [key, verdict] :
         {std::pair(low_order, "WRONG_POINT_ORDER"),
          {ordinary, "NOT_SUPERSINGULAR"}}) {
      const Response refused =
          TheEngine().Run(Agree(suite, {}, own.private_key, key));
      EXPECT_EQ(Verdict(refused), verdict);
      EXPECT_TRUE(refused.shared_secret.empty());
    }
  }
}

TEST(CtidhTest, ABadKeyInOneLaneSparesTheOthers) {
  if (FindScheme(kSmall)->PlanLanes(AvailableBackends().back()).lanes == 1)
    GTEST_SKIP() << "this CPU has no back end with lanes";
  const Bytes ordinary = KeyOfCurve(1);
  std::vector<Response> pairs, alone;
  for (int i = 0; i <= 8; ++i) pairs.push_back(KeyPair(kSmall, i));
  std::vector<Request> requests;
  for (int i = 0; i < 8; ++i) {
    requests.push_back(Agree(kSmall, {}, pairs[i].private_key,
                             i == 2 ? ordinary : pairs[i + 1].public_key));
    alone.push_back(TheEngine().Run(requests.back()));
  }
  for (const Backend backend : AvailableBackends()) {
    Engine engine = *Engine::Create({backend});
    if (FindScheme(kSmall)->PlanLanes(backend).lanes == 1) continue;
    std::vector<Response> together(8);
    EXPECT_EQ(engine.Run(requests, together).lanes_used, 8);
    for (int i = 0; i < 8; ++i) {
      EXPECT_EQ(Verdict(together[i]), i == 2 ? "NOT_SUPERSINGULAR" : "VALID");
      EXPECT_EQ(together[i].shared_secret, alone[i].shared_secret);
    }
  }
}

// A round draws once, so with one batch the draws count the attempts.
class CountingRandom final : public RandomSource {
 public:
  absl::Status Fill(MutableByteView out) override {
    ++draws;
    return source_.Fill(out);
  }
  int draws = 0;

 private:
  SeededRandom source_{7};
};

const ctidh::Arithmetic& SmallArithmetic() {
  return *ctidh::kCtidh511.select(AvailableBackends().back()).single;
}

TEST(CtidhTest, StepsFailAsOftenForTheLargestDegreeAsForTheSmallest) {
  constexpr ctidh::Batch kFrom3To13[] = {{5, 100}};
  // The last key takes only dummy steps.
  for (const auto& [place, exponent] :
       {std::pair(0, 100), {4, 100}, {4, -100}, {0, 0}}) {
    ctidh::Lanes<ctidh::Exponents> key(1);
    key[0][place] = static_cast<int8_t>(exponent);
    CountingRandom random;
    for (int i = 0; i < 20; ++i) {
      Workspace workspace;
      ctidh::Context context = {workspace, random};
      SmallArithmetic().Act(context, kFrom3To13, key,
                            ctidh::Lanes<ctidh::Number>(1));
    }
    // Three standard deviations. Without the coin, 13 would fail 1 time in 13.
    EXPECT_NEAR(1 - 2000.0 / random.draws, 1.0 / 3, 0.026)
        << place << " " << exponent;
  }
}

TEST(CtidhTest, AnActionWhoseStepsAllFailGivesUp) {
  struct : RandomSource {
    // Every coin then says that its step has failed.
    absl::Status Fill(MutableByteView out) override {
      std::ranges::fill(out, 0xff);
      return absl::OkStatus();
    }
  } unlucky;
  Workspace workspace;
  ctidh::Context context = {workspace, unlucky};
  ctidh::Lanes<ctidh::Exponents> key(1);
  key[0][1] = 1;
  constexpr ctidh::Batch kFirst[] = {{2, 1}};
  EXPECT_EQ(SmallArithmetic().Act(context, kFirst, key,
                                  ctidh::Lanes<ctidh::Number>(1))[0],
            std::nullopt);
}

TEST(CtidhTest, APacerCanEndItAtAnyPause) {
  struct Impatient : Pacer {
    absl::Status Pause() override {
      return ++pauses > patience ? absl::CancelledError() : absl::OkStatus();
    }
    int patience = 0, pauses = 0;
  };
  const Response own = KeyPair(kSmall, 1);
  const Request request = Agree(kSmall, {}, own.private_key, own.public_key);
  for (const int patience : {0, 2, 3, 5, 40, 200}) {
    Impatient pacer;
    pacer.patience = patience;
    Workspace workspace;
    Response response;
    const PassCall call = {request, response};
    RunInPasses(*FindScheme(kSmall), *FindOperation(request.operation),
                {AvailableBackends().back(),
                 false,
                 {},
                 workspace,
                 SystemRandom(),
                 &pacer},
                {&call, 1});
    EXPECT_EQ(response.status, absl::CancelledError());
    EXPECT_EQ(pacer.pauses, patience + 1);
  }
}

TEST(CtidhTest, ATraceEndsOnTheCurveOfThePublicKey) {
  Bytes key(74);
  key[0] = 2;
  key[73] = 0xff;
  const std::vector<WalkStep> walk = *TraceWalkVartime(kSmall, {}, key);
  using testing::Field;
  EXPECT_THAT(walk, testing::ElementsAre(Field(&WalkStep::degree, 1),
                                         Field(&WalkStep::degree, 3),
                                         Field(&WalkStep::on_twist, false),
                                         Field(&WalkStep::on_twist, true)));
  EXPECT_EQ(WordsFromBytes<8>(walk[0].curve.j_invariant), Words<8>{1728});
  const CurveInfo curve =
      InspectKey(kSmall, {},
                 TheEngine().Run(Derive(kSmall, {}, key)).public_key)
          ->curve;
  EXPECT_EQ(ToHex(walk.back().curve.a), ToHex(curve.a));
  EXPECT_EQ(WordsFromBytes<8>(InspectKey(kSmall, {}, KeyOfCurve(6))->curve.a),
            Words<8>{6});
}

}  // namespace
}  // namespace isokex
