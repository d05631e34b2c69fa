// Bearer tokens and their keys, without gRPC. These tests also run under
// ThreadSanitizer.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <openssl/err.h>

#include <chrono>
#include <random>
#include <stop_token>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "service/policy/policy_file.h"
#include "service/tokens/check_budget.h"
#include "service/tokens/recent_map.h"
#include "service/tokens/token_checker.h"
#include "tests/service/support/matchers.h"
#include "tests/service/support/token_issuer.h"

namespace isokex::test {
namespace {

using TextsAndFaults = std::vector<std::pair<std::string, std::string>>;

class TokenTest : public ::testing::Test {
 protected:
  static const TokenIssuer& Rsa() {
    static const TokenIssuer issuer("rsa", 2048);
    return issuer;
  }

  void SetUp() override {
    ASSERT_THAT(Load(Jwks(Rsa().Jwk() + "," + ec_.Jwk())), Succeeds());
  }

  absl::Status Load(std::string_view jwks) {
    const auto verifier = TokenVerifier::Create(jwks, checker_.rules());
    if (verifier.ok()) checker_.SetVerifier(*verifier);
    return verifier.status();
  }

  // Unless a connection is given, each token has a new one.
  absl::Status Check(std::string_view token, uint64_t connection = 0) {
    const TokenBearer bearer = checker_.Check(
        absl::StrCat("Bearer ", token),
        connection != 0 ? connection : --last_connection_, directory_, now_);
    EXPECT_EQ(bearer.caller != nullptr, bearer.refusal.ok());
    return bearer.refusal;
  }

  const TokenIssuer ec_{"ec"};
  TokenChecker checker_{{kIssuer, kAudience}};
  CallerDirectory directory_ =
      *ParsePolicyFile(R"({"callers": [{"name": "a", "subjects": ["pod"]}]})");
  absl::Time now_ = absl::FromUnixSeconds(absl::ToUnixSeconds(absl::Now()));
  uint64_t last_connection_ = 0;
};

TEST_F(TokenTest, TakesWhatIssuersWrite) {
  for (const TokenIssuer* issuer : {&Rsa(), &ec_}) {
    for (const char* more :
         {"", R"(,"aud":"isokex")", R"(,"aud":["other","isokex"])",
          R"(,"exp":253402300799)", R"(,"exp":4102444800.5)",
          R"(,"iat":1,"nbf":1,"kubernetes.io":{"pod":{"name":null}})"}) {
      EXPECT_THAT(Check(issuer->Sign(Claims("pod", more))), Succeeds()) << more;
    }
    EXPECT_THAT(Check(issuer->Sign(Claims("pod"), R"(,"kid":"")")), Succeeds());
  }
  const std::string token = ec_.Sign(Claims("pod"));
  EXPECT_EQ(checker_.Check("bearer  " + token, 1, directory_, now_).caller,
            directory_.callers()[0]);
  for (const std::string& header : {std::string(), token, "Basic " + token}) {
    EXPECT_THAT(checker_.Check(header, 1, directory_, now_).refusal,
                IsRefused(Reason::kBadToken, "is missing"));
  }
}

TEST_F(TokenTest, RefusesAllElseAndSaysWhy) {
  const std::string claims = Claims("pod");
  const std::string good = ec_.Sign(claims);
  const std::string body = good.substr(0, good.rfind('.') + 1);
  const auto with = [&](const char* more) {
    return ec_.Sign(Claims("pod", more));
  };
  const auto without = [&](const char* claim) {
    return ec_.Sign(absl::StrReplaceAll(claims, {{claim, R"("other":)"}}));
  };
  std::string numbers;
  ASSERT_TRUE(absl::WebSafeBase64Unescape(good.substr(body.size()), &numbers));
  const std::string padded = numbers.insert(32, 1, '\0').insert(0, 1, '\0');
  for (const auto& [token, fault] : TextsAndFaults{
           {"x", "well-formed"},
           {"..", "well-formed"},
           {body, "well-formed"},
           {good + "..", "well-formed"},
           {ec_.Sign("[]"), "well-formed"},
           {ec_.Sign(std::string(2900, '[') + std::string(2900, ']')),
            "well-formed"},
           {with(R"(,"exp":"4102444800")"), "well-formed"},
           {with(R"(,"exp":true)"), "well-formed"},
           {with(R"(,"sub":7)"), "well-formed"},
           {std::string(8193, 'x'), "longer than"},
           {ec_.Sign(claims, R"(,"alg":"none")"), "neither"},
           {Rsa().Sign(claims, R"(,"alg":"HS256")"), "neither"},
           {Rsa().Sign(claims, R"(,"alg":"RS512")"), "neither"},
           {Rsa().Sign(claims, R"(,"kid":"ec")"), "lacks"},
           {ec_.Sign(claims, R"(,"kid":"other")"), "lacks"},
           {ec_.Sign(claims, R"(,"crit":["b64"])"), "crit"},
           {TokenIssuer("ec").Sign(claims), "wrong signature"},
           {Forged(good, 1), "wrong signature"},
           {Forged(Rsa().Sign(claims), 1), "wrong signature"},
           {body + absl::WebSafeBase64Escape(padded), "wrong signature"},
           {body + std::string(86, 'A'), "wrong signature"},
           {with(R"(,"iss":"https://issuer.test/")"), "another issuer"},
           {with(R"(,"iss":["https://issuer.test"])"), "no text"},
           {with(R"(,"aud":"isokex2")"), "another audience"},
           {with(R"(,"aud":[])"), "another audience"},
           {with(R"(,"exp":1)"), "expired"},
           {without(R"("iss":)"), "no issuer"},
           {without(R"("aud":)"), "no audience"},
           {without(R"("exp":)"), "no expiry"},
           {without(R"("sub":)"), "no subject"}}) {
    // The second answer is the remembered one.
    for (int use = 0; use < 2; ++use) {
      EXPECT_THAT(Check(token), IsRefused(Reason::kBadToken, fault)) << token;
    }
    EXPECT_EQ(ERR_peek_error(), 0) << token;
  }
}

TEST_F(TokenTest, NoChangeOfOneCharacterIsTaken) {
  std::minstd_rand random(1);  // NOLINT(bugprone-random-generator-seed)
  for (const TokenIssuer* issuer : {&Rsa(), &ec_}) {
    const std::string good = issuer->Sign(Claims("pod"));
    ASSERT_THAT(Check(good), Succeeds());
    // The last character has bits that stand for nothing.
    for (size_t i = 0; i + 1 < good.size(); ++i) {
      std::string changed = good;
      changed[i] ^= static_cast<char>(1 + (random() % 127));
      EXPECT_THAT(Check(changed), IsRefused(Reason::kBadToken)) << changed;
    }
  }
}

TEST_F(TokenTest, ARememberedTokenKeepsToItsTimes) {
  const absl::Time start = now_ + absl::Hours(1);
  const std::string token = ec_.Sign(
      Claims("pod", absl::StrCat(R"(,"nbf":)", absl::ToUnixSeconds(start)),
             start + absl::Seconds(600)));
  const auto at = [&](int seconds) {
    now_ = start + absl::Seconds(seconds);
    return Check(token);
  };
  EXPECT_THAT(at(-61), IsRefused(Reason::kBadToken, "not valid yet"));
  EXPECT_THAT(at(-60), Succeeds());
  EXPECT_THAT(at(599), Succeeds());
  EXPECT_THAT(at(600), IsRefused(Reason::kBadToken, "expired"));
}

TEST_F(TokenTest, ARememberedTokenFollowsTheKeysAndThePolicy) {
  const std::string token = ec_.Sign(Claims("pod"));
  ASSERT_THAT(Check(token), Succeeds());
  for (const std::string& others :
       {Rsa().Jwk(), TokenIssuer("ec").Jwk(), std::string()}) {
    ASSERT_THAT(Load(Jwks(others)), Succeeds());
    EXPECT_THAT(Check(token), IsRefused(Reason::kBadToken));
    ASSERT_THAT(Load(Jwks(ec_.Jwk())), Succeeds());
    EXPECT_THAT(Check(token), Succeeds());
  }
  directory_ = *ParsePolicyFile(
      R"({"callers": [{"name": "pod", "subjects": ["Pod"]}]})");
  EXPECT_THAT(Check(token), IsRefused(Reason::kCallerNotAllowed));
}

TEST_F(TokenTest, AKeyThatIsWithdrawnDuringACheckStaysWithdrawn) {
  const std::string token = ec_.Sign(Claims("pod"));
  const std::jthread caller([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      checker_.Check("Bearer " + token, 1, directory_, now_);
    }
  });
  for (int round = 0; round < 100; ++round) {
    ASSERT_THAT(Load(Jwks(ec_.Jwk())), Succeeds());
    std::this_thread::yield();
    ASSERT_THAT(Load(Jwks("")), Succeeds());
    std::this_thread::sleep_for(std::chrono::microseconds(500));
    ASSERT_THAT(Check(token), IsRefused(Reason::kBadToken));
  }
}

TEST_F(TokenTest, AFloodIsHeldBackOnItsOwnConnectionAlone) {
  constexpr uint64_t kFlooder = 1, kProxy = 2, kNewcomer = 3;
  const std::string token = ec_.Sign(Claims("pod"));
  ASSERT_THAT(Check(token, kProxy), Succeeds());
  int sent = 0;
  while (ReasonOf(Check(Forged(token, ++sent), kFlooder)) !=
         Reason::kOverloaded) {
    ASSERT_LT(sent, 1'000'000);
  }
  EXPECT_THAT(Check(Forged(token, 0), kProxy), IsRefused(Reason::kBadToken));
  EXPECT_THAT(Check(ec_.Sign(Claims("pod")), kProxy), Succeeds());
  EXPECT_THAT(Check(ec_.Sign(Claims("pod")), kNewcomer), Succeeds());
  EXPECT_THAT(Check(token, kFlooder), Succeeds());
}

TEST_F(TokenTest, ReadsKeysAsTheyArePublishedAndSaved) {
  const std::string token = ec_.Sign(Claims("pod"));
  const std::string plain = Jwks(ec_.Jwk());
  std::string utf16 = "\xFF\xFE";
  for (const char c : plain) utf16 += {c, '\0'};
  for (const std::string& file :
       {"\xEF\xBB\xBF" + plain + "\r\n", utf16, ec_.Jwk(),
        Jwks(ec_.Jwk(R"(,"kid":"")")),
        absl::StrReplaceAll(plain, {{R"(","y")", R"(=","y")"}}),
        Jwks(ec_.Jwk(R"(,"use":"sig","alg":"ES256","key_ops":["verify"])")),
        Jwks(absl::StrCat(R"({"kty":"OKP","crv":"Ed25519","x":"AA"},)",
                          Rsa().Jwk(R"(,"use":"enc")"), ",",
                          TokenIssuer("ec").Jwk(), ",", ec_.Jwk()))}) {
    ASSERT_THAT(Load(file), Succeeds()) << file;
    EXPECT_THAT(Check(token), Succeeds()) << file;
  }
}

TEST_F(TokenTest, ABadFileOfKeysNamesItsFaultAndQuotesNothing) {
  for (const auto& [file, fault] : TextsAndFaults{
           {"\r\n", "is blank"},
           {"{\n\"keys\": [\nSECRET]}", "not JSON, from line 3"},
           {Jwks(ec_.Jwk()) + Jwks(Rsa().Jwk()), "not JSON"},
           {"-----BEGIN PUBLIC KEY-----", "a JWKS is"},
           {R"("SECRET")", "no list of keys"},
           {R"({"keys": null})", "no list of keys"},
           {R"({"jwks_uri": "https://issuer.test/keys"})", "discovery"},
           {Jwks(ec_.Jwk() + R"(,"SECRET")"), "keys[1]: is damaged"},
           {Jwks(ec_.Jwk(R"(,"x":"SECRETAA")")), "keys[0]: is damaged"},
           {Jwks(Rsa().Jwk(R"(,"e":"")")), "keys[0]: is damaged"},
           {Jwks(ec_.Jwk(R"(,"d":"SECRET")")), "keys[0]: is a private key"},
           {Jwks(TokenIssuer("weak", 1024).Jwk()), "keys[0]: has 1024 bits"},
           {Jwks(R"({"kty":"oct","k":"SECRET"})"), "none of its keys"},
           {Jwks(Rsa().Jwk(R"(,"alg":"PS256")")), "none of its keys"},
           {Jwks(ec_.Jwk(R"(,"use":"enc")")), "none of its keys"},
           {Jwks(ec_.Jwk(R"(,"key_ops":["deriveKey"])")), "none of its"}}) {
    EXPECT_THAT(Load(file), FailsSaying(fault)) << file;
    EXPECT_THAT(Load(file), ::testing::Not(FailsSaying("SECRET")));
  }
}

TEST(CheckBudgetTest, FailedChecksGetATenthOfTheTime) {
  using std::chrono_literals::operator""ms;
  using std::chrono_literals::operator""s;
  CheckBudget budget;
  const Clock::time_point start = Clock::now();
  Clock::time_point now = start;
  int checks = 0;
  for (; now < start + 100s; now += 1ms) {
    if (!budget.Allows(1, now)) continue;
    budget.Charge(1, now, now + 1ms);
    ++checks;
  }
  EXPECT_NEAR(checks, 10'000 + (CheckBudget::kBurst / 1ms), 2);

  budget.Trust(2);
  budget.Charge(2, now - 1000s, now);
  budget.Charge(1, now, now);
  EXPECT_FALSE(budget.Allows(1, now));
  EXPECT_TRUE(budget.Allows(2, now));
  EXPECT_TRUE(budget.Allows(3, now));
  now += CheckBudget::kPause;
  budget.Charge(1, now, now);
  EXPECT_TRUE(budget.Allows(1, now));
}

TEST(RecentMapTest, KeepsWhatIsInUseAndForgetsTheRest) {
  RecentMap<int, int, 4> map;
  map.Set(0, 7);
  for (int key = 1; key <= 100; ++key) {
    map.Set(key, key);
    ASSERT_THAT(map.Find(0), ::testing::Pointee(7));
  }
  for (int key = 1; key <= 93; ++key) EXPECT_EQ(map.Find(key), nullptr);
  EXPECT_THAT(map.Find(98), ::testing::Pointee(98));
}

}  // namespace
}  // namespace isokex::test
