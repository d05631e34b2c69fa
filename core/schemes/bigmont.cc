#include "core/schemes/bigmont.h"

#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "core/base/hash.h"
#include "core/base/secret.h"
#include "core/base/status_macros.h"
#include "core/base/words.h"
#include "core/field/prime.h"
#include "core/schemes/operations.h"
#include "core/schemes/parameter_set.h"
#include "core/schemes/scheme.h"
#include "core/schemes/secret_scalar.h"
#include "core/suite.h"

namespace isokex {
namespace {

// y^2 = x^3 + A x^2 + x has 4r points, and x = 3 has the prime order r.
constexpr uint64_t kA = 624450;
constexpr uint64_t kBase = 3;
constexpr FpWords kOrder = [] {
  FpWords points{};
  AddWords(points, P751::kValue, {1});
  SubWords(points, points,
           Hex("743fc8888e1d8916bab6dd6500ad5265dfe2e04882877c26"
               "ba8cd28be24d10d3e729b0bd07bc79699230b6bc69feac"));
  return ShiftRight(points, 2);
}();
constexpr size_t kSecretBytes = 32;

uint64_t InRangeBit(const FpWords& m) {
  return LessBit(m, kOrder) & (1 ^ IsZeroBit(m));
}

void Multiply(const Pass& pass, int bits = P751::kBits) {
  pass.InLanes(&PassJob::ecdh, [&](Lanes lanes) {
    pass.arithmetic->MultiplyOverFp(kA, bits, lanes);
  });
}

}  // namespace

SuiteInfo BigMont::Describe(const ParameterSet* set) const {
  SuiteInfo info = Sidh::Describe(set);
  info.security = Security::kClassicalOnly;
  info.shared_secret_bytes = kSecretBytes;
  return info;
}

absl::Status BigMont::CheckPrivateKey(const SuiteSpec& suite, Role role,
                                      ByteView key) const {
  const int ell = OwnerEll(suite, role);
  const size_t size = suite.set->SecretBytes(ell);
  if (key.size() != size + TailBytes())
    return WrongPrivateKeyLength(suite, role, key.size());
  ISOKEX_TRY(CheckSecretScalar(*suite.set, ell, key.first(size)));
  // The caller is told in any case whether the key is usable.
  if (Declassify(InRangeBit(ReadSecret<12>(key.subspan(size)))))
    return absl::OkStatus();
  return Refusal(Reason::kBadPrivateKey,
                 "private_key is out of range: its last 94 bytes must be at "
                 "least 1 and below the order of BigMont's base point");
}

absl::Status BigMont::DrawTail(RandomSource& random,
                               MutableByteView tail) const {
  return DrawUntil(random, BitLengthVartime(kOrder), tail, [](ByteView bytes) {
    return InRangeBit(WordsFromBytes<12>(bytes));
  });
}

void BigMont::LoadTail(ByteView private_tail, PassJob& job) const {
  // m + 3r always has as many bits as p.
  AddWords(job.ecdh.long_secret, ReadSecret<12>(private_tail),
           MulWords(kOrder, 3));
}

void BigMont::AdmitPeerTails(const Pass& pass) const {
  const std::string_view field = PublicKeyField(pass.shape().operation);
  pass.ForEach([&](PassJob& job) {
    job.ecdh.value.re =
        WordsFromBytes<12>(job.request->public_key.last(TailBytes()));
    if (LessBit(job.ecdh.value.re, P751::kValue)) return absl::OkStatus();
    return Refusal(
        Reason::kNonCanonical,
        absl::StrCat(
            field, " is not canonical: its BigMont coordinate is not below p"));
  });
  Multiply(pass, /*bits=*/0);
  pass.ForEach([&](const PassJob& job) {
    if (job.ecdh.fault == Reason::kUnspecified) return absl::OkStatus();
    return Refusal(
        job.ecdh.fault,
        absl::StrCat(field, " has a BigMont point of order 4 or less"));
  });
}

void BigMont::AppendPublicTails(const Pass& pass) const {
  for (PassJob& job : pass.jobs) job.ecdh.value.re = {kBase};
  Multiply(pass);
  pass.ForEach([&](PassJob& job) {
    Bytes& key = job.response->public_key;
    key.resize(key.size() + TailBytes());
    // It is part of the public key.
    WordsToBytes(Declassify(job.ecdh.value.re),
                 MutableByteView(key).last(TailBytes()));
    return absl::OkStatus();
  });
}

void BigMont::MixSecrets(const Pass& pass) const {
  for (PassJob& job : pass.jobs)
    job.ecdh.value.re =
        WordsFromBytes<12>(job.request->public_key.last(TailBytes()));
  Multiply(pass);
  pass.ForEach([&](PassJob& job) {
    SecretBytes x(TailBytes());
    WordsToBytes(job.ecdh.value.re, x);
    const SecretBytes j =
        std::exchange(job.response->shared_secret, SecretBytes(kSecretBytes));
    return Shake256({AsBytes("isokex bigmont v1"), j, x},
                    job.response->shared_secret);
  });
}

}  // namespace isokex
