#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "tests/e2e/support/client.h"
#include "tests/e2e/support/server_process.h"
#include "tests/e2e/support/tcp_connection.h"
#include "tests/service/support/matchers.h"
#include "tests/service/support/operations.h"

namespace isokex::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class ApiTest : public ::testing::Test {
 protected:
  v1::Result Ok(const v1::Operation& operation) {
    v1::Result result = client_.Run(operation);
    EXPECT_THAT(result, Succeeds());
    return result;
  }
  v1::GenerateKeyPairResponse KeyPair(v1::Suite suite,
                                      v1::Role role = kNoRole) {
    return Ok(Generate(suite, role)).generate_key_pair();
  }
  std::string Secret(v1::Suite suite, v1::Role role, const v1::PrivateKey& key,
                     const std::string& peer) {
    return Ok(Agree(suite, role, key, peer))
        .compute_shared_secret()
        .shared_secret();
  }

  v1::GenerateKeyPairResponse CheckedKeyPair(v1::Suite suite,
                                             const v1::KeySizes& sizes) {
    v1::GenerateKeyPairResponse pair = KeyPair(suite, sizes.role());
    EXPECT_EQ(pair.private_key().raw().size(), sizes.private_key_bytes());
    EXPECT_EQ(pair.public_key().size(), sizes.public_key_bytes());
    EXPECT_EQ(Ok(Derive(suite, sizes.role(), pair.private_key()))
                  .derive_public_key()
                  .public_key(),
              pair.public_key());
    EXPECT_TRUE(Ok(Validate(suite, sizes.role(), pair.public_key()))
                    .validate_public_key()
                    .valid());
    return pair;
  }

  void CheckKeyExchange(const v1::SuiteInfo& info) {
    const v1::Suite suite = info.suite();
    ASSERT_EQ(info.key_sizes_size(),
              info.kind() == v1::KIND_NON_INTERACTIVE ? 1 : 2);
    const v1::KeySizes& alices = *info.key_sizes().begin();
    const v1::KeySizes& bobs = *info.key_sizes().rbegin();
    const auto alice = CheckedKeyPair(suite, alices);
    const auto bob = CheckedKeyPair(suite, bobs);
    const std::string secret =
        Secret(suite, alices.role(), alice.private_key(), bob.public_key());
    EXPECT_EQ(secret.size(), info.shared_secret_bytes());
    EXPECT_EQ(Secret(suite, bobs.role(), bob.private_key(), alice.public_key()),
              secret);

    const auto accepted =
        Ok(Accept(suite, bobs.role(), alice.public_key())).accept_exchange();
    EXPECT_EQ(Secret(suite, alices.role(), alice.private_key(),
                     accepted.public_key()),
              accepted.shared_secret());
  }

  void CheckKem(const v1::SuiteInfo& info) {
    ASSERT_EQ(info.key_sizes_size(), 1);
    const auto pair = CheckedKeyPair(info.suite(), info.key_sizes(0));
    const auto sent =
        Ok(Encapsulate(info.suite(), pair.public_key())).encapsulate();
    EXPECT_EQ(sent.ciphertext().size(), info.ciphertext_bytes());
    EXPECT_EQ(sent.shared_secret().size(), info.shared_secret_bytes());
    EXPECT_EQ(
        Ok(Decapsulate(info.suite(), pair.private_key(), sent.ciphertext()))
            .decapsulate()
            .shared_secret(),
        sent.shared_secret());
  }

  ServerProcess server_{{"--probe_listen=127.0.0.1:0"}};
  Client client_{server_.address()};
};

std::string Grpcurl(const std::string& arguments) {
  const std::string command =
      absl::StrCat(std::getenv("GRPCURL"), " -plaintext ", arguments, " 2>&1");
  FILE* const pipe =
      popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor)
  std::string output;
  if (pipe == nullptr) return output;
  for (int c = std::fgetc(pipe); c != EOF; c = std::fgetc(pipe))
    output += static_cast<char>(c);
  pclose(pipe);
  return output;
}

TEST_F(ApiTest, EverySuiteThatIsListedWorksAtItsListedSizes) {
  const absl::StatusOr<v1::ListSuitesResponse> listed = client_.ListSuites();
  ASSERT_THAT(listed, Succeeds());
  EXPECT_EQ(listed->suites_size(), v1::Suite_MAX);
  for (const v1::SuiteInfo& info : listed->suites()) {
    SCOPED_TRACE(v1::Suite_Name(info.suite()));
    if (info.kind() == v1::KIND_KEM) {
      CheckKem(info);
    } else {
      CheckKeyExchange(info);
    }
  }
}

TEST_F(ApiTest, EveryEncodingOfAKeyGivesOneSecret) {
  constexpr v1::Suite kSuite = v1::SUITE_SIDH_P434;
  const auto alice = KeyPair(kSuite, v1::ROLE_ALICE);
  const auto bob = KeyPair(kSuite, v1::ROLE_BOB);
  const std::string compressed =
      Ok(Compress(kSuite, v1::ROLE_BOB, bob.public_key()))
          .compress_public_key()
          .public_key();
  EXPECT_EQ(compressed.size(), 197);
  const std::string expanded = Ok(Decompress(kSuite, v1::ROLE_BOB, compressed))
                                   .decompress_public_key()
                                   .public_key();
  EXPECT_EQ(expanded.size(), 330);

  v1::Operation derive = Derive(kSuite, v1::ROLE_BOB, bob.private_key());
  derive.mutable_derive_public_key()->set_encoding(v1::ENCODING_COMPRESSED);
  EXPECT_EQ(Ok(derive).derive_public_key().public_key(), compressed);

  const std::string secret =
      Secret(kSuite, v1::ROLE_BOB, bob.private_key(), alice.public_key());
  const std::string j_invariant =
      Ok(Validate(kSuite, v1::ROLE_BOB, bob.public_key()))
          .validate_public_key()
          .j_invariant();
  EXPECT_EQ(j_invariant.size(), 110);
  for (const std::string& spelling : {compressed, expanded}) {
    EXPECT_EQ(Secret(kSuite, v1::ROLE_ALICE, alice.private_key(), spelling),
              secret);
    EXPECT_EQ(Ok(Validate(kSuite, v1::ROLE_BOB, spelling))
                  .validate_public_key()
                  .j_invariant(),
              j_invariant);
  }
}

TEST_F(ApiTest, APeersKeyIsValidatedUnlessTheCallerOptsOut) {
  constexpr v1::Suite kSuite = v1::SUITE_SIDH_P434;
  const auto alice = KeyPair(kSuite, v1::ROLE_ALICE);
  std::string altered = KeyPair(kSuite, v1::ROLE_BOB).public_key();
  altered[0] ^= 1;
  v1::Operation agree =
      Agree(kSuite, v1::ROLE_ALICE, alice.private_key(), altered);
  EXPECT_THAT(client_.Run(agree), IsRefused(Reason::kNotSupersingular));
  agree.mutable_compute_shared_secret()->set_skip_validation(true);
  EXPECT_THAT(client_.Run(agree), Succeeds());
}

TEST_F(ApiTest, RefusalsSayWhatToChange) {
  constexpr v1::Suite kSuite = v1::SUITE_SIDH_P434;
  EXPECT_THAT(
      client_.Run(Compress(kSuite, v1::ROLE_BOB, std::string(329, 'x'))),
      IsRefused(Reason::kWrongLength,
                "public_key has 329 bytes; SIDH_P434 takes 330"));
  EXPECT_THAT(client_.Run(Accept(kSuite, v1::ROLE_BOB, std::string(564, 'x'))),
              IsRefused(Reason::kWrongLength, "P751"));
  EXPECT_THAT(client_.Run(Accept(kSuite, v1::ROLE_BOB,
                                 KeyPair(kSuite, v1::ROLE_BOB).public_key())),
              IsRefused(Reason::kWrongPointOrder, "role"));
  EXPECT_THAT(client_.Run(Generate(kSuite)),
              IsRefused(Reason::kBadField, "role"));
  EXPECT_THAT(client_.Run(Encapsulate(kSuite, "")),
              IsRefused(Reason::kUnsupportedOperation));
}

TEST_F(ApiTest, AnInvalidKeyIsAnAnswer) {
  const auto answer =
      Ok(Validate(v1::SUITE_SIDH_P434, v1::ROLE_BOB, std::string(330, '\xFF')))
          .validate_public_key();
  EXPECT_FALSE(answer.valid());
  EXPECT_EQ(answer.reason(), v1::REASON_NON_CANONICAL);
  EXPECT_NE(answer.detail(), "");
}

TEST_F(ApiTest, ABatchKeepsItsOrderAndEachOperationFailsAlone) {
  constexpr v1::Suite kSuite = v1::SUITE_SIDH_P434;
  const auto alice = KeyPair(kSuite, v1::ROLE_ALICE);
  v1::BatchRequest batch;
  for (int i = 0; i < 24; ++i) {
    std::string peer = KeyPair(kSuite, v1::ROLE_BOB).public_key();
    if (i % 5 == 1) peer[0] ^= 1;
    if (i % 7 == 2) peer.pop_back();
    *batch.add_operations() =
        i % 4 == 3 ? Validate(kSuite, v1::ROLE_BOB, peer)
                   : Agree(kSuite, v1::ROLE_ALICE, alice.private_key(), peer);
  }
  batch.add_operations();

  const absl::StatusOr<v1::BatchResponse> response = client_.Run(batch);
  ASSERT_THAT(response, Succeeds());
  ASSERT_EQ(response->results_size(), 25);
  for (int i = 0; i < 24; ++i) {
    EXPECT_EQ(response->results(i).SerializeAsString(),
              client_.Run(batch.operations(i)).SerializeAsString())
        << i;
  }
  EXPECT_THAT(response->results(0), Succeeds());
  EXPECT_THAT(response->results(1), IsRefused(Reason::kNotSupersingular));
  EXPECT_THAT(response->results(24), IsRefused(Reason::kBadField, "unset"));
}

TEST_F(ApiTest, ABatchTakesZeroTo1024Operations) {
  for (const int count : {0, 1024}) {
    const auto response =
        client_.Run(Repeat(Generate(v1::SUITE_X_WING), count));
    ASSERT_THAT(response, Succeeds());
    EXPECT_EQ(response->results_size(), count);
  }
  EXPECT_THAT(client_.Run(Repeat(Generate(v1::SUITE_X_WING), 1025)),
              IsRefused(Reason::kBatchTooLarge, "1025"));
  EXPECT_THAT(client_.Run(Repeat({}, 1'000'000)),
              IsRefused(Reason::kBatchTooLarge));
}

TEST_F(ApiTest, ABatchWhoseReplyNoClientCouldReadIsNotComputed) {
  v1::Operation encrypt;
  encrypt.mutable_encrypt()->set_suite(kXWing);
  encrypt.mutable_encrypt()->set_public_key(KeyPair(kXWing).public_key());
  encrypt.mutable_encrypt()->set_plaintext(std::string(65536, 'x'));
  v1::BatchRequest batch = Repeat(encrypt, 60);
  batch.MergeFrom(Repeat(Generate(kXWing), 160));
  EXPECT_THAT(client_.Run(batch),
              IsRefused(Reason::kBatchTooLarge, "fewer operations"));
  EXPECT_EQ(server_.Metrics().Sum("isokex_compute_duration_seconds_count"), 1);

  batch.mutable_operations()->DeleteSubrange(60, 20);
  const absl::StatusOr<v1::BatchResponse> response = client_.Run(batch);
  ASSERT_THAT(response, Succeeds());
  EXPECT_THAT(
      response->ByteSizeLong(),
      ::testing::AllOf(::testing::Gt(4'170'000), ::testing::Le(4 << 20)));
}

TEST_F(ApiTest, SikeRefusesADamagedCiphertextUnlessAskedNotTo) {
  constexpr v1::Suite kSuite = v1::SUITE_SIKE_P434;
  const auto pair = KeyPair(kSuite);
  const auto sent = Ok(Encapsulate(kSuite, pair.public_key())).encapsulate();
  std::string damaged = sent.ciphertext();
  damaged.back() ^= 1;
  v1::Operation open = Decapsulate(kSuite, pair.private_key(), damaged);
  EXPECT_THAT(client_.Run(open), IsRefused(Reason::kDecryptionFailed));
  open.mutable_decapsulate()->set_implicit_rejection(true);
  EXPECT_NE(Ok(open).decapsulate().shared_secret(), sent.shared_secret());
}

TEST_F(ApiTest, MessagesOverFourMebibytesAreRefused) {
  const std::string key(size_t{4} << 20, 'x');
  EXPECT_THAT(client_.Run(Encapsulate(v1::SUITE_X_WING, key.substr(100))),
              IsRefused(Reason::kWrongLength));
  const v1::Result result = client_.Run(Encapsulate(v1::SUITE_X_WING, key));
  EXPECT_THAT(result, HasCode(absl::StatusCode::kResourceExhausted));
  EXPECT_THAT(result, FailsSaying("4194304"));
}

TEST_F(ApiTest, CompressedMessagesAreNotInflated) {
  EXPECT_THAT(
      client_.Run(Encapsulate(v1::SUITE_X_WING, std::string(8 << 20, 0)),
                  {.gzip = true}),
      HasCode(absl::StatusCode::kUnimplemented));
}

TEST_F(ApiTest, JunkLeavesTheServerServing) {
  for (const char* method : {"ListSuites", "GenerateKeyPair", "Batch"}) {
    EXPECT_THAT(client_.Start(PathOf(method), "\xFF\xFF\xFF")->Wait(),
                IsRefused(Reason::kBadField, "3 bytes"));
  }
  EXPECT_THAT(client_.Start(PathOf("Missing"), "")->Wait(),
              HasCode(absl::StatusCode::kUnimplemented));
  EXPECT_THAT(client_.StartWithoutRequest(PathOf("Missing"))->Wait(),
              HasCode(absl::StatusCode::kUnimplemented));
  const auto empty = client_.StartWithoutRequest(PathOf("Batch"));
  empty->EndRequest();
  EXPECT_THAT(empty->Wait(), HasCode(absl::StatusCode::kInternal));
  for (const char* path :
       {"/grpc.health.v1.Health/Check", "/grpc.health.v1.Health/Watch"}) {
    EXPECT_THAT(client_.Start(path, "\xFF\xFF\xFF")->Wait(),
                HasCode(absl::StatusCode::kInvalidArgument));
  }
  const TcpConnection not_grpc(server_.address());
  not_grpc.Send("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n");
  not_grpc.ReadToEnd();
  EXPECT_THAT(client_.Run(Generate(v1::SUITE_X_WING)), Succeeds());
}

TEST_F(ApiTest, HealthAndReflectionAreServed) {
  EXPECT_EQ(client_.Health(), "SERVING");
  EXPECT_EQ(client_.Health("isokex.v1.KeyExchangeService"), "SERVING");
  EXPECT_EQ(client_.Health("other"), "NOT_FOUND");
  const std::string address = server_.address();
  EXPECT_EQ(client_.WatchHealth("other")->Next(), "SERVICE_UNKNOWN");
  EXPECT_THAT(Grpcurl(address + " list"),
              ::testing::AllOf(HasSubstr("isokex.v1.KeyExchangeService"),
                               HasSubstr("grpc.health.v1.Health")));
  EXPECT_THAT(Grpcurl(address + " grpc.health.v1.Health/Check"),
              HasSubstr("SERVING"));
  EXPECT_THAT(Grpcurl(R"(-d '{"suite": "SUITE_X_WING"}' )" + address +
                      " isokex.v1.KeyExchangeService/GenerateKeyPair"),
              HasSubstr("\"raw\":"));
}

TEST_F(ApiTest, OnlyTheContractsMethodsAreServed) {
  for (const std::string& path :
       {PathOf("Other"), PathOf("batch"), std::string("/other.Service/Batch"),
        std::string("/grpc.health.v1.Health/Other")}) {
    EXPECT_THAT(client_.Start(path, "")->Wait(),
                HasCode(absl::StatusCode::kUnimplemented))
        << path;
  }
}

TEST_F(ApiTest, HeadersOverSixteenKibibytesAreRefused) {
  const auto call_with = [&](size_t bytes) {
    return client_.Run(Generate(v1::SUITE_X_WING),
                       {.headers = {{"padding", std::string(bytes, 'x')}}});
  };
  EXPECT_THAT(call_with(7 << 10), Succeeds());
  EXPECT_THAT(call_with(16 << 10),
              HasCode(absl::StatusCode::kResourceExhausted));
}

TEST_F(ApiTest, TheProbeServesHealthAlone) {
  Client probe(server_.Setting("probe_listen"));
  EXPECT_EQ(probe.Health(), "SERVING");
  EXPECT_THAT(probe.ListSuites(), HasCode(absl::StatusCode::kUnimplemented));
  EXPECT_THAT(Grpcurl(server_.Setting("probe_listen") + " list"),
              HasSubstr("does not support the reflection API"));
}

TEST(SuiteFlagsTest, DisabledSuitesLeaveTheListAndNameAnother) {
  const ServerProcess server({"--min_security=classical_only",
                              "--suites=sike-p434,X_WING,BIGMONT_P751_2016"});
  Client client(server.address());
  const absl::StatusOr<v1::ListSuitesResponse> listed = client.ListSuites();
  ASSERT_THAT(listed, Succeeds());
  ASSERT_EQ(listed->suites_size(), 2);
  EXPECT_EQ(listed->suites(0).security(), v1::SECURITY_CLASSICAL_ONLY);
  EXPECT_EQ(listed->suites(1).security(), v1::SECURITY_POST_QUANTUM);
  EXPECT_THAT(client.Run(Generate(v1::SUITE_SIKE_P434)),
              IsRefused(Reason::kSuiteDisabled, "use X_WING"));
  EXPECT_THAT(server.Output(), Not(HasSubstr("broken in 2022")));
}

}  // namespace
}  // namespace isokex::test
