#include "operations/pipeline.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>
#include <string>

#include "absl/strings/escaping.h"
#include "proto/mapping/answers.h"
#include "proto/mapping/wire.h"
#include "tests/service/support/matchers.h"
#include "tests/service/support/operations.h"

namespace isokex::test {
namespace {

constexpr v1::Suite kSuite = v1::SUITE_X_WING;

std::string Derived(size_t length, std::string_view salt, std::string_view info,
                    std::string_view secret) {
  return std::string(AsString(KeyDerivation::Create(length, salt, info)
                                  .value()
                                  .Derive(AsBytes(secret))
                                  .value()));
}

TEST(KeyDerivationTest, MatchesRfc5869) {
  const std::string secret(22, '\x0b');
  EXPECT_EQ(absl::BytesToHexString(Derived(
                42,
                std::string(
                    "\x00\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b\x0c", 13),
                "\xf0\xf1\xf2\xf3\xf4\xf5\xf6\xf7\xf8\xf9", secret)),
            "3cb25f25faacd57a90434f64d0362f2a2d2d0a90cf1a5a4c5db02d56ecc4c5bf"
            "34007208d5b887185865");
  EXPECT_EQ(absl::BytesToHexString(Derived(0, {}, {}, secret)),
            "8da4e775a563c18f715f802a063c5a31b8a11f5c5ee1879ec3454e5f3c738d2d");
}

TEST(KeyDerivationTest, TakesUpTo1024BytesOfEach) {
  const std::string most(1024, 'x');
  EXPECT_EQ(Derived(1024, most, most, "secret").size(), 1024);
  EXPECT_THAT(KeyDerivation::Create(1025, "", ""),
              IsRefused(Reason::kBadField, "derive.length"));
  EXPECT_THAT(KeyDerivation::Create(0, most + "x", ""),
              IsRefused(Reason::kBadField, "derive.salt"));
  EXPECT_THAT(KeyDerivation::Create(0, "", most + "x"),
              IsRefused(Reason::kBadField, "derive.info"));
}

std::shared_ptr<KeyringSource> SomeKeyring() {
  return std::make_shared<HeldKeyring>(*Keyring::Parse(KeyringLine("a")));
}

class PipelineTest : public ::testing::Test {
 protected:
  PipelineTest() { pipeline_.UseKeyrings(SomeKeyring()); }

  v1::Result Run(const v1::Operation& operation) {
    return Answer(pipeline_, executor_, operation);
  }
  absl::Status StatusAfter(absl::Duration wait,
                           const v1::PrivateKey& key) const {
    return pipeline_
        .Prepare(ReadRequest(Derive(kSuite, kNoRole, key)), {},
                 absl::Now() + wait)
        .response.status;
  }
  v1::PrivateKey Resealed(const v1::PrivateKey& key, uint32_t ttl_seconds) {
    return Run(Seal(kSuite, kNoRole, key, ttl_seconds))
        .seal_private_key()
        .private_key();
  }

  Executor executor_ = Executor::Create().value();
  Pipeline pipeline_;
  const v1::PrivateKey raw_ = Raw(std::string(32, 'k'));
};

TEST_F(PipelineTest, BothSidesOfAKemDeriveHkdfOfTheRawSecret) {
  v1::KeyDerivation derive;
  derive.set_length(48);
  derive.set_salt("salt");
  derive.set_info("info");
  v1::Operation encapsulate = Encapsulate(
      kSuite,
      Run(Derive(kSuite, kNoRole, raw_)).derive_public_key().public_key());
  *encapsulate.mutable_encapsulate()->mutable_derive() = derive;
  const auto sent = Run(encapsulate).encapsulate();

  v1::Operation decapsulate = Decapsulate(kSuite, raw_, sent.ciphertext());
  EXPECT_EQ(sent.shared_secret(),
            Derived(48, "salt", "info",
                    Run(decapsulate).decapsulate().shared_secret()));
  *decapsulate.mutable_decapsulate()->mutable_derive() = derive;
  EXPECT_EQ(Run(decapsulate).decapsulate().shared_secret(),
            sent.shared_secret());
}

TEST_F(PipelineTest, AnEmptyDerivationGivesBothSidesOfAnExchange32Bytes) {
  const auto alice =
      Run(Generate(v1::SUITE_SIDH_P434, v1::ROLE_ALICE)).generate_key_pair();
  v1::Operation accept =
      Accept(v1::SUITE_SIDH_P434, v1::ROLE_BOB, alice.public_key());
  accept.mutable_accept_exchange()->mutable_derive();
  const auto bob = Run(accept).accept_exchange();
  v1::Operation agree = Agree(v1::SUITE_SIDH_P434, v1::ROLE_ALICE,
                              alice.private_key(), bob.public_key());
  agree.mutable_compute_shared_secret()->mutable_derive();
  EXPECT_EQ(bob.shared_secret().size(), 32);
  EXPECT_EQ(Run(agree).compute_shared_secret().shared_secret(),
            bob.shared_secret());
}

TEST_F(PipelineTest, FaultsAreReportedInTheContractsOrder) {
  Pipeline strict(
      {.suites = {Security::kClassicalOnly}, .require_sealed_keys = true});
  strict.UseKeyrings(SomeKeyring());
  v1::Operation operation =
      Decapsulate(static_cast<v1::Suite>(99), Raw("short"), "short");
  v1::DecapsulateRequest& request = *operation.mutable_decapsulate();
  request.mutable_derive()->set_length(2000);

  // Each step mends the fault that was just reported.
  EXPECT_THAT(Answer(strict, executor_, operation),
              IsRefused(Reason::kBadField, "suite"));
  request.set_suite(v1::SUITE_SIDH_P434);
  EXPECT_THAT(Answer(strict, executor_, operation),
              IsRefused(Reason::kSuiteDisabled, "X_WING"));
  request.set_suite(v1::SUITE_BIGMONT_P751_2016);
  EXPECT_THAT(Answer(strict, executor_, operation),
              IsRefused(Reason::kUnsupportedOperation));
  request.set_suite(kSuite);
  EXPECT_THAT(Answer(strict, executor_, operation),
              IsRefused(Reason::kBadField, "derive.length"));
  request.clear_derive();
  EXPECT_THAT(Answer(strict, executor_, operation),
              IsRefused(Reason::kSealingRequired));
  EXPECT_THAT(Run(operation), IsRefused(Reason::kBadPrivateKey));
  *request.mutable_private_key() = Sealed("short");
  EXPECT_THAT(Answer(strict, executor_, operation),
              IsRefused(Reason::kBadSealedKey));
  *request.mutable_private_key() = Resealed(raw_, 0);
  EXPECT_THAT(Answer(strict, executor_, operation),
              IsRefused(Reason::kWrongLength, "ciphertext"));
  request.set_ciphertext(std::string(1120, 'c'));
  EXPECT_THAT(Answer(strict, executor_, operation), Succeeds());
}

TEST_F(PipelineTest, RequiringSealedKeysSparesCallsWithoutAPrivateKey) {
  const Pipeline strict({.require_sealed_keys = true});
  const std::string key =
      Run(Derive(kSuite, kNoRole, raw_)).derive_public_key().public_key();
  EXPECT_THAT(Answer(strict, executor_, Encapsulate(kSuite, key)), Succeeds());
}

TEST_F(PipelineTest, FieldsThatAreMissingOrMeaninglessAreNamed) {
  EXPECT_THAT(Run(Derive(kSuite, kNoRole, {})),
              IsRefused(Reason::kBadField, "private_key"));
  EXPECT_THAT(Run(Seal(kSuite, kNoRole, {})),
              IsRefused(Reason::kBadField, "private_key"));
  EXPECT_THAT(Run(Seal(kSuite, v1::ROLE_BOB, raw_)),
              IsRefused(Reason::kBadField, "role"));
  EXPECT_THAT(Run(Validate(kSuite, static_cast<v1::Role>(-7), "")),
              IsRefused(Reason::kBadField, "role"));
  v1::Operation generate = Generate(kSuite);
  generate.mutable_generate_key_pair()->set_ttl_seconds(5);
  EXPECT_THAT(Run(generate), IsRefused(Reason::kBadField, "ttl_seconds"));
}

TEST_F(PipelineTest, SealingNeedsAKeyringAndAValidKey) {
  const Pipeline keyless;
  for (const v1::Operation& operation :
       {GenerateSealed(kSuite), Seal(kSuite, kNoRole, raw_),
        Derive(kSuite, kNoRole, Resealed(raw_, 0))}) {
    EXPECT_THAT(Answer(keyless, executor_, operation),
                IsRefused(Reason::kSealingKeyUnavailable, "--keyring"));
  }
  EXPECT_THAT(Run(Seal(kSuite, kNoRole, Raw(""))),
              IsRefused(Reason::kBadPrivateKey));
}

TEST_F(PipelineTest, ResealingCanShortenAKeysLifeButNotLengthenIt) {
  const v1::PrivateKey for_an_hour = Resealed(raw_, 3600);
  for (const uint32_t ttl_seconds : {0U, 86400U, 0xFFFFFFFFU}) {
    const v1::PrivateKey again = Resealed(for_an_hour, ttl_seconds);
    EXPECT_THAT(StatusAfter(absl::Minutes(50), again), Succeeds());
    EXPECT_THAT(StatusAfter(absl::Minutes(61), again),
                IsRefused(Reason::kSealedKeyExpired));
  }
  EXPECT_THAT(StatusAfter(absl::Minutes(2), Resealed(for_an_hour, 60)),
              IsRefused(Reason::kSealedKeyExpired));
}

TEST_F(PipelineTest, ABatchInProcessMixesWhatIsComputedWithWhatIsNot) {
  v1::BatchRequest batch;
  *batch.add_operations() = Seal(kSuite, kNoRole, raw_);
  *batch.add_operations() = Derive(kSuite, kNoRole, Raw(""));
  *batch.add_operations() = Derive(kSuite, kNoRole, raw_);
  const v1::BatchResponse response = Answer(pipeline_, executor_, batch);
  ASSERT_EQ(response.results_size(), 3);
  EXPECT_TRUE(
      response.results(0).seal_private_key().private_key().has_sealed());
  EXPECT_THAT(response.results(1), IsRefused(Reason::kBadPrivateKey));
  EXPECT_EQ(response.results(2).derive_public_key().public_key().size(), 1216);
}

TEST_F(PipelineTest, AnOperationOutlivesItsMessage) {
  v1::BatchRequest batch =
      Repeat(Decapsulate(kSuite, raw_, std::string(1120, 'c')), 1);
  const PreparedOperation prepared =
      pipeline_.Prepare(ReadRequest(batch.operations(0)));
  WipeSecrets(batch);
  batch.mutable_operations(0)
      ->mutable_decapsulate()
      ->mutable_ciphertext()
      ->assign(1120, 'x');
  ASSERT_TRUE(prepared.request.has_value());
  EXPECT_EQ(AsString(prepared.request->request().private_key), raw_.raw());
  EXPECT_EQ(AsString(prepared.request->request().ciphertext),
            std::string(1120, 'c'));
}

TEST_F(PipelineTest, ARefusedOperationHoldsNoneOfItsBytes) {
  for (const size_t size : {5000, 4'000'000}) {
    const PreparedOperation prepared = pipeline_.Prepare(
        ReadRequest(Encapsulate(kSuite, std::string(size, 'k'))));
    EXPECT_THAT(prepared.response.status,
                IsRefused(Reason::kWrongLength, std::to_string(size)));
    EXPECT_EQ(prepared.byte_strings.capacity(), 0);
  }
}

absl::Status DecodeBatch(std::string_view bytes, v1::BatchRequest& decoded) {
  return DecodeRequest(*FindMethod("Batch"), AsBytes(bytes), decoded);
}

TEST(WireTest, CostlyMessagesAreRefusedUnparsed) {
  v1::BatchRequest decoded;
  EXPECT_THAT(DecodeBatch(Repeat({}, 1025).SerializeAsString(), decoded),
              IsRefused(Reason::kBatchTooLarge, "has 1025 entries"));
  std::string unknown_fields;
  for (int i = 0; i < 100'000; ++i) unknown_fields += "\x78\x01";
  v1::BatchRequest nested;
  ASSERT_TRUE(nested.add_operations()
                  ->mutable_decapsulate()
                  ->mutable_derive()
                  ->ParseFromString(unknown_fields));
  EXPECT_THAT(DecodeBatch(nested.SerializeAsString(), decoded),
              IsRefused(Reason::kBadField, "65536 fields"));
  EXPECT_EQ(decoded.operations_size(), 0);
}

TEST(WireTest, FieldsOfANewerContractAreSkipped) {
  v1::BatchRequest decoded;
  const std::string newer =
      "\x78\x01"
      "\x79"
      "12345678"
      "\x7A\x02xy"
      "\x7D"
      "1234";
  EXPECT_THAT(
      DecodeBatch(newer + Repeat(Generate(kSuite), 2).SerializeAsString(),
                  decoded),
      Succeeds());
  EXPECT_EQ(decoded.operations_size(), 2);
}

TEST(WireTest, RefusesOnlyWhatProtobufRefusesAndGroups) {
  const std::string valid =
      Repeat(Decapsulate(kSuite, Raw("key"), "text"), 3).SerializeAsString();
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  int accepted = 0;
  for (int i = 0; i < 20'000; ++i) {
    std::string mutant = valid.substr(0, valid.size() - (random() % 2));
    mutant[random() % mutant.size()] = static_cast<char>(random());
    v1::BatchRequest ours;
    v1::BatchRequest theirs;
    if (const absl::Status status = DecodeBatch(mutant, ours); !status.ok()) {
      EXPECT_THAT(status, IsRefused(Reason::kBadField));
      // The text format shows an unknown group as a number and a brace.
      if (theirs.ParseFromString(mutant))
        EXPECT_THAT(theirs.DebugString(),
                    ::testing::ContainsRegex("[0-9] \\{"));
      continue;
    }
    ++accepted;
  }
  EXPECT_GT(accepted, 1000);
}

TEST(WireTest, WipingSparesSealedKeysAndFailures) {
  v1::BatchRequest request = Repeat(Derive(kSuite, kNoRole, Sealed("key")), 1);
  request.add_operations();
  *request.add_operations() = Derive(kSuite, kNoRole, {});
  v1::BatchResponse response;
  *response.add_results() = FailedResult(absl::InternalError("why"));
  response.add_results();
  const std::string before =
      request.SerializeAsString() + response.SerializeAsString();
  WipeSecrets(request);
  WipeSecrets(response);
  EXPECT_EQ(request.SerializeAsString() + response.SerializeAsString(), before);
}

TEST(WireTest, WipesEveryRawKeyAndSecret) {
  v1::BatchRequest request;
  for (const v1::Operation& operation :
       {Derive(kSuite, kNoRole, Raw("hush")),
        Agree(kSuite, kNoRole, Raw("hush"), ""),
        Decapsulate(kSuite, Raw("hush"), ""),
        Seal(kSuite, kNoRole, Raw("hush"))}) {
    *request.add_operations() = operation;
  }
  v1::BatchResponse response;
  response.add_results()
      ->mutable_generate_key_pair()
      ->mutable_private_key()
      ->set_raw("hush");
  response.add_results()->mutable_compute_shared_secret()->set_shared_secret(
      "hush");
  response.add_results()->mutable_accept_exchange()->set_shared_secret("hush");
  response.add_results()->mutable_encapsulate()->set_shared_secret("hush");
  response.add_results()->mutable_decapsulate()->set_shared_secret("hush");
  WipeSecrets(request);
  WipeSecrets(response);
  EXPECT_THAT(request.SerializeAsString() + response.SerializeAsString(),
              ::testing::Not(::testing::HasSubstr("hush")));
}

}  // namespace
}  // namespace isokex::test
