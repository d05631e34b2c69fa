// SIKE against NIST's known answers, and against tampering, on every back end.

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/words.h"
#include "core/kat/nist_drbg.h"
#include "core/primitives/hash.h"
#include "core/suite.h"
#include "gtest/gtest.h"
#include "tests/core/support/cases.h"
#include "tests/core/support/checklist.h"
#include "tests/core/support/runner.h"

namespace isokex {
namespace {

// The first 16 bytes of SHA3-256 over pk, sk, ct and ss of all 100 records of
// each NIST file. For a compressed set, ct has our sign and ss is left out.
constexpr struct {
  const char* parameters;
  const char* digest;
} kFiles[] = {
    {"p434", "dc0f364c89b53b3f73486aa35336e90f"},
    {"p503", "532b77d29dc01d9e83c45d1cf1fbf1ea"},
    {"p610", "e2b08eee473307b3dced31c82daa7630"},
    {"p751", "970c087697bd367db4476bc2791c5b1d"},
    {"p434_compressed", "39ae05b995a0197de286093a214ca63d"},
    {"p503_compressed", "839ecaac79deadb672fdd462c807cb5d"},
    {"p610_compressed", "64d93bdae516675370063f4fbc2ac85a"},
    {"p751_compressed", "36763d5d6c9359eb0afc20cf121551f2"},
};

struct Record {
  Response keys;
  Response sent;
};

class SikeTest : public testing::TestWithParam<Runner> {
 protected:
  static bool IsCompressed(Suite suite) {
    return SetOf(suite)->edition.compresses;
  }

  // As NIST's generator makes them.
  std::vector<Record> Regenerate(Suite suite, size_t count) {
    Bytes entropy(NistDrbg::kSeedBytes);
    std::iota(entropy.begin(), entropy.end(), 0);
    NistDrbg seeds(entropy);
    const sidh::ParameterSet& set = *SetOf(suite);
    ScriptedRandom for_keys, for_messages;
    for (size_t i = 0; i < count; ++i) {
      Bytes seed(NistDrbg::kSeedBytes);
      EXPECT_TRUE(seeds.Fill(seed).ok());
      NistDrbg drbg(seed);
      for_keys.AddFrom(drbg, set.message_bytes);
      for_keys.AddFrom(drbg, set.Secrets(IsCompressed(suite) ? 2 : 3).bytes);
      for_messages.AddFrom(drbg, set.message_bytes);
    }
    const auto keys =
        GetParam().Run(std::vector(count, Generate(suite)), for_keys);
    std::vector<Request> requests;
    requests.reserve(count);
    for (const Response& key : keys)
      requests.push_back(Encapsulate(suite, key.public_key));
    const auto sent =
        GetParam().Run(requests, for_messages, DlogMethod::kOnTheFly);
    std::vector<Record> records;
    records.reserve(count);
    for (size_t i = 0; i < count; ++i) records.push_back({keys[i], sent[i]});
    return records;
  }

  static Bytes Negated(Suite suite, ByteView ciphertext) {
    const sidh::ParameterSet& set = *SetOf(suite);
    Bytes out(ciphertext.begin(), ciphertext.end());
    for (size_t i = 0; i < 4; ++i) {
      const MutableByteView field = MutableByteView(out).subspan(
          i * set.ScalarBytes(2), set.ScalarBytes(2));
      sidh::ScalarWords scalar = WordsFromBytes<6>(field);
      SubWords(scalar, {}, scalar);
      WordsToBytes(LowBits(scalar, set.Exponent(2)), field);
    }
    return out;
  }
};

TEST_P(SikeTest, ReproducesNistsRecords) {
  const bool slow = GetParam().slow;
  for (const auto& [parameters, digest] : kFiles) {
    SCOPED_TRACE(parameters);
    const Suite suite = Case{{{"parameters", parameters}}}.SikeSuite();
    if (!GetParam().Has(suite) ||
        (slow && suite != Suite::kSikeP434Compressed &&
         suite != Suite::kSikeP610))
      continue;
    const std::vector<Record> records = Regenerate(suite, slow ? 1 : 100);
    const std::vector<Case> file =
        SharedCases(std::string("nist/SIKE") + parameters + ".rsp");
    Checklist list(GetParam());
    Bytes all;
    for (size_t i = 0; i < records.size(); ++i) {
      const auto& [keys, sent] = records[i];
      for (const ByteView part :
           {ByteView(keys.public_key), ByteView(keys.private_key),
            ByteView(sent.ciphertext),
            IsCompressed(suite) ? ByteView() : ByteView(sent.shared_secret)}) {
        all.insert(all.end(), part.begin(), part.end());
      }
      if (file.empty()) {
        list.Expect(Decapsulate(suite, keys.private_key, sent.ciphertext),
                    &Response::shared_secret, sent.shared_secret);
        continue;
      }
      const Case& c = file[i];
      ASSERT_EQ(ToHex(keys.public_key), ToHex(c["pk"])) << i;
      ASSERT_EQ(ToHex(keys.private_key), ToHex(c["sk"])) << i;
      if (IsCompressed(suite) && ToHex(sent.ciphertext) != ToHex(c["ct"])) {
        ASSERT_EQ(ToHex(sent.ciphertext), ToHex(Negated(suite, c["ct"]))) << i;
      } else {
        ASSERT_EQ(ToHex(sent.ciphertext), ToHex(c["ct"])) << i;
        ASSERT_EQ(ToHex(sent.shared_secret), ToHex(c["ss"])) << i;
      }
      list.Expect(Decapsulate(suite, c["sk"], c["ct"]),
                  &Response::shared_secret, c["ss"]);
    }
    list.Run();
    Bytes hash(32);
    ASSERT_TRUE(Sha3({all}, hash).ok());
    if (!slow) EXPECT_EQ(ToHex(hash).substr(0, 32), digest);
  }
}

// The digests are over the first ten records of the SIKE team's files.
TEST_P(SikeTest, ReproducesTheRecordsOfRound1) {
  if (!GetParam().Has(Suite::kSikeP503Round1))
    GTEST_SKIP() << "not built for these primes";
  for (const auto& [suite, digest] :
       {std::pair(Suite::kSikeP503Round1, "76b416e1ae56898c4f30849d628401ed"),
        std::pair(Suite::kSikeP751Round1,
                  "b9a52bba1ee2739d459705b53385fda6")}) {
    const std::vector<Record> records = Regenerate(suite, 10);
    Checklist list(GetParam());
    std::string all;
    for (const auto& [keys, sent] : records) {
      absl::StrAppend(&all, AsString(keys.public_key),
                      AsString(keys.private_key), AsString(sent.ciphertext),
                      AsString(sent.shared_secret));
      list.Expect(Decapsulate(suite, keys.private_key, sent.ciphertext),
                  &Response::shared_secret, sent.shared_secret);
    }
    list.Run();
    Bytes hash(32);
    ASSERT_TRUE(Sha3({AsBytes(all)}, hash).ok());
    EXPECT_EQ(ToHex(hash).substr(0, 32), digest);
  }
}

TEST_P(SikeTest, DerivingNoticesAKeyOfTheOtherRound) {
  if (!GetParam().Has(Suite::kSikeP503Round1))
    GTEST_SKIP() << "not built for these primes";
  const Suite first = Suite::kSikeP503Round1, last = Suite::kSikeP503;
  const Response old_keys = Regenerate(first, 1)[0].keys;
  const Response new_keys = Regenerate(last, 1)[0].keys;
  SecretBytes damaged = new_keys.private_key;
  damaged[30] ^= 1;
  const std::vector<Response> answers = GetParam().Run(std::vector{
      Derive(last, {}, old_keys.private_key),
      Derive(last, {}, new_keys.private_key), Derive(last, {}, damaged),
      Derive(first, {}, new_keys.private_key)});
  const std::string mismatch =
      "private_key holds a public key that does not match its secret";
  EXPECT_EQ(Verdict(answers[0]), "BAD_PRIVATE_KEY");
  EXPECT_EQ(answers[0].status.message(),
            mismatch + ". It is a key of round 1: use SIKE_P503_ROUND1");
  EXPECT_EQ(answers[1].public_key, new_keys.public_key);
  EXPECT_EQ(answers[2].status.message(), mismatch);
  EXPECT_EQ(answers[3].status.message(),
            mismatch + ". It is a key of the final round: use SIKE_P503");
}

TEST_P(SikeTest, RejectsTheTamperedVectors) {
  const std::vector<Case> cases = SharedCases("rejected_ciphertexts.json");
  if (cases.empty()) GTEST_SKIP() << kNoVectors;
  Checklist list(GetParam());
  for (const Case& c : cases) {
    if (GetParam().slow && c.SikeSuite() != Suite::kSikeP434) continue;
    list.Expect(RejectingImplicitly(Decapsulate(c.SikeSuite(), c["private_key"],
                                                c["ciphertext"])),
                &Response::shared_secret, c["shared_secret"]);
  }
  list.Run();
}

TEST_P(SikeTest, AnyChangedByteFailsOrYieldsTheFallbackSecret) {
  if (GetParam().slow) GTEST_SKIP() << "too slow in emulation";
  for (const Suite suite : {Suite::kSikeP434, Suite::kSikeP434Compressed}) {
    const auto [keys, sent] = Regenerate(suite, 1)[0];
    const size_t size = sent.shared_secret.size();
    const ByteView cut = ByteView(keys.private_key)
                             .first(size + (IsCompressed(suite) ? 27 : 28));
    std::vector<Bytes> tampered(sent.ciphertext.size(), sent.ciphertext);
    Checklist list(GetParam());
    for (size_t i = 0; i < tampered.size(); ++i) {
      tampered[i][i] ^= 1 << i % 8;
      Bytes fallback(size);
      ASSERT_TRUE(Shake256({cut.first(size), tampered[i]}, fallback).ok());
      const Request request = Decapsulate(suite, keys.private_key, tampered[i]);
      list.Expect(RejectingImplicitly(request), &Response::shared_secret,
                  fallback);
      // Both kinds of rejection share a pass.
      if (i % 5 == 0) list.ExpectVerdict(request, "DECRYPTION_FAILED");
      // An honest one in the next lane, under a key that is cut after k.
      if (i % 29 == 0)
        list.Expect(Decapsulate(suite, cut, sent.ciphertext),
                    &Response::shared_secret, sent.shared_secret);
    }
    list.Run();
  }
}

TEST_P(SikeTest, EveryWrongKeyOrDamagedCiphertextFailsInTheSameWords) {
  if (GetParam().slow) GTEST_SKIP() << "too slow in emulation";
  const absl::Status failure =
      Refusal(Reason::kDecryptionFailed,
              "ciphertext was altered, or made for another key or suite");
  for (const SuiteInfo& info : AllSuites()) {
    if (!info.name.starts_with("SIKE") || !GetParam().Has(info.suite)) continue;
    SCOPED_TRACE(info.name);
    const std::vector<Record> records = Regenerate(info.suite, 2);
    const auto& [keys, sent] = records[0];
    Bytes other_message = sent.ciphertext, other_curve = sent.ciphertext;
    other_message.back() ^= 1;
    other_curve[other_curve.size() / 2] ^= 1;
    const Bytes not_canonical(sent.ciphertext.size(), 0xff);
    const std::vector<Response> answers = GetParam().Run(std::vector{
        Decapsulate(info.suite, keys.private_key, sent.ciphertext),
        Decapsulate(info.suite, records[1].keys.private_key, sent.ciphertext),
        Decapsulate(info.suite, keys.private_key, other_message),
        Decapsulate(info.suite, keys.private_key, other_curve),
        Decapsulate(info.suite, keys.private_key, not_canonical)});
    EXPECT_EQ(answers[0].shared_secret, sent.shared_secret);
    for (size_t i = 1; i < answers.size(); ++i) {
      EXPECT_EQ(answers[i].status, failure) << i;
      EXPECT_TRUE(answers[i].shared_secret.empty()) << i;
    }
  }
}

TEST_P(SikeTest, OpeningUnderTheOtherRoundFails) {
  if (!GetParam().Has(Suite::kSikeP503Round1))
    GTEST_SKIP() << "not built for these primes";
  for (const auto& [made, named] :
       {std::pair(Suite::kSikeP503Round1, Suite::kSikeP503),
        std::pair(Suite::kSikeP503, Suite::kSikeP503Round1)}) {
    const auto [keys, sent] = Regenerate(made, 1)[0];
    EXPECT_EQ(Verdict(GetParam().Run(
                  Decapsulate(named, keys.private_key, sent.ciphertext))),
              "DECRYPTION_FAILED");
  }
}

INSTANTIATE_TEST_SUITE_P(, SikeTest, testing::ValuesIn(AllRunners()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace isokex
