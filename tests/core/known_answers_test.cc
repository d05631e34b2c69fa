// Every operation of every suite, from fixed seeds, against digests that live
// here. They need no outside file, and hold on every back end.
//
// The digests of the first 19 suites are those of release 0.1.0, which passes
// the public vectors. For a new suite, check it against its own vectors, and
// then add the digest that this test prints.

#include <map>
#include <string>
#include <string_view>

#include "core/primitives/hash.h"
#include "core/suite.h"
#include "gtest/gtest.h"
#include "tests/core/support/cases.h"
#include "tests/core/support/checklist.h"
#include "tests/core/support/runner.h"

namespace isokex {
namespace {

const std::map<std::string_view, std::string_view> kDigests = {
    {"SIDH_P434", "d9522cf9d19e1a57a30f18f1dd88254d"},
    {"SIDH_P503", "b17caff3ef5ae26d8ed76def9cc565f5"},
    {"SIDH_P610", "f756d97a656ba16b29e05b748770c613"},
    {"SIDH_P751", "c7763ca00440c828b7d2b33498c75a97"},
    {"SIDH_P434_COMPRESSED", "485b0f6ecb5ee90173a9148a19a3d99b"},
    {"SIDH_P503_COMPRESSED", "cc3bc4b1794c1659fc6bc8ee273d6c4a"},
    {"SIDH_P610_COMPRESSED", "9131bd27ad3197ade8111122717d1412"},
    {"SIDH_P751_COMPRESSED", "fb8080656329cd652eba16494b2f11b3"},
    {"SIDH_P751_2016", "dca0262c601ca80d105e83634b02e0bc"},
    {"BIGMONT_P751_2016", "4837ba0d8ad7aa92d8c86eb2d0d2945e"},
    {"SIKE_P434", "0993e4948c98c5bec58f2ea1d5ae85ea"},
    {"SIKE_P503", "b426d685d03b37668615c945ca2b4446"},
    {"SIKE_P610", "eafa8c261b053f1b322ae6b5ff5e06f4"},
    {"SIKE_P751", "3d57488728381d8d1269a93be90c0fe2"},
    {"SIKE_P434_COMPRESSED", "2d6286aceb5ddd723f1c4ba013688a5d"},
    {"SIKE_P503_COMPRESSED", "439b0e1268fb84f8a2cb3d918a496908"},
    {"SIKE_P610_COMPRESSED", "2d6ebb82514d86dc9571e7a709db2f15"},
    {"SIKE_P751_COMPRESSED", "510334f2d8c366eb810570b0d2c61d40"},
    {"X_WING", "45be6a582888998e99824cafe0019980"},
    {"SIKE_P503_ROUND1", "b043c14955a6ae590d782153d21d71f1"},
    {"SIKE_P751_ROUND1", "17f0716eebb3a682f64809a04ccaaf94"},
    {"ML_KEM_768", "f7d0439e4a54a4e730c7f2366f26f2cd"},
    {"ML_KEM_1024", "792f89ae6497810f5e17180f0f4deaf9"},
    {"X25519", "ac243f8f904911533cbe5c554b146a58"},
    {"CTIDH_1024", "d6295767b34a7bff3e5115a003dcd0b1"},
    {"CTIDH_1024_X25519", "f25d4f8a999b3ea39a71307a1e56549d"},
    {"CTIDH_2048", "79554c5f0aec21a9029fa0b959a8742a"},
    {"CTIDH_511", "95b22f9bfaaf822f226e8fb2bb3bb21e"},
    {"CTIDH_512", "97433d37247389a2adaf321f9599c20f"},
    {"CTIDH_512_X25519", "eae805a62535e0e978558a162e0cc044"},
};

// Runs requests, and keeps all that they return.
class Transcript {
 public:
  explicit Transcript(const Runner& runner) : runner_(runner) {}

  Response Ask(const Request& request) {
    const Response response = runner_.Run(request, random_);
    EXPECT_EQ(Verdict(response), "VALID") << OperationName(request.operation);
    for (const ByteView part :
         {ByteView(response.private_key), ByteView(response.public_key),
          ByteView(response.ciphertext), ByteView(response.shared_secret),
          ByteView(response.j_invariant)}) {
      text_ += ToHex(part) + ";";
    }
    return response;
  }

  // The first 16 bytes of its SHA3-256.
  std::string Digest() const {
    Bytes hash(32);
    EXPECT_TRUE(Sha3({AsBytes(text_)}, hash).ok());
    return ToHex(hash).substr(0, 32);
  }

 private:
  const Runner& runner_;
  SeededRandom random_{2022};
  std::string text_;
};

bool Has(Suite suite, Role role, Operation operation) {
  return CheckFields({operation, suite, role}).ok();
}

void UseOneKeyPair(Transcript& transcript, Suite suite, Role role) {
  const Response keys = transcript.Ask(Generate(suite, role));
  EXPECT_EQ(transcript.Ask(Derive(suite, role, keys.private_key)).public_key,
            keys.public_key);
  transcript.Ask(Validate(suite, role, keys.public_key));
  const Role peer = role == Role::kUnspecified ? role : Other(role);

  if (Has(suite, role, Operation::kComputeSharedSecret)) {
    const Response accepted = transcript.Ask(
        OnKey(Operation::kAcceptExchange, suite, peer, keys.public_key));
    EXPECT_EQ(
        transcript
            .Ask(Agree(suite, role, keys.private_key, accepted.public_key))
            .shared_secret,
        accepted.shared_secret);
  }
  if (Has(suite, role, Operation::kCompressPublicKey)) {
    const Response compressed =
        transcript.Ask(Compress(suite, role, keys.public_key));
    EXPECT_EQ(
        transcript
            .Ask(Derive(suite, role, keys.private_key, Encoding::kCompressed))
            .public_key,
        compressed.public_key);
    transcript.Ask(Decompress(suite, role, compressed.public_key));
  }
  if (Has(suite, role, Operation::kEncapsulate)) {
    const Response sent = transcript.Ask(Encapsulate(suite, keys.public_key));
    EXPECT_EQ(
        transcript.Ask(Decapsulate(suite, keys.private_key, sent.ciphertext))
            .shared_secret,
        sent.shared_secret);
    // The secrets of rejected ciphertexts are part of the format too.
    for (const size_t at : {size_t{0}, sent.ciphertext.size() - 1}) {
      Bytes tampered = sent.ciphertext;
      tampered[at] ^= 1;
      EXPECT_NE(transcript
                    .Ask(RejectingImplicitly(
                        Decapsulate(suite, keys.private_key, tampered)))
                    .shared_secret,
                sent.shared_secret);
    }
  }
}

class KnownAnswersTest : public testing::TestWithParam<Runner> {};

TEST_P(KnownAnswersTest, EverySuiteGivesItsDigest) {
  for (const SuiteInfo& suite : AllSuites()) {
    SCOPED_TRACE(suite.name);
    Transcript transcript(GetParam());
    for (const KeySizes& sizes : suite.key_sizes)
      UseOneKeyPair(transcript, suite.suite, sizes.role);
    EXPECT_EQ(transcript.Digest(),
              kDigests.contains(suite.name) ? kDigests.at(suite.name) : "none");
  }
}

INSTANTIATE_TEST_SUITE_P(, KnownAnswersTest, testing::ValuesIn(RealRunners()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace isokex
