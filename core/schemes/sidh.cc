#include "core/schemes/sidh.h"

#include <cstddef>

#include "absl/status/status.h"
#include "core/base/status_macros.h"
#include "core/schemes/arithmetic.h"
#include "core/schemes/key_codec.h"
#include "core/schemes/scheme.h"
#include "core/schemes/secret_scalar.h"
#include "core/schemes/sidh_steps.h"
#include "core/suite.h"

namespace isokex {

SuiteInfo Sidh::Describe(const ParameterSet* set) const {
  SuiteInfo info = {.kind = Kind::kKeyExchange,
                    .security = Security::kBroken,
                    .shared_secret_bytes = 2 * set->FpBytes()};
  for (const int ell : {2, 3}) {
    const size_t plain = KeyBytes(*set, ell, false) + TailBytes();
    const size_t compressed = KeyBytes(*set, ell, true) + TailBytes();
    info.key_sizes.push_back(
        {.role = ell == 2 ? Role::kAlice : Role::kBob,
         .private_key = set->SecretBytes(ell) + TailBytes(),
         .public_key = set->family == Family::kCompressed ? compressed : plain,
         .plain_public_key = plain,
         .compressed_public_key = compressed});
  }
  return info;
}

absl::Status Sidh::CheckPrivateKey(const SuiteSpec& suite, Role role,
                                   ByteView key) const {
  const int ell = OwnerEll(suite, role);
  const size_t size = suite.set->SecretBytes(ell);
  // CIRCL writes Alice's p434 key with a zero byte too many. That byte is no
  // part of k, so it may be revealed.
  const bool padded =
      key.size() == size + 1 && Declassify(IsZeroBit(key.back()));
  if (key.size() != size && !padded)
    return WrongPrivateKeyLength(suite, role, key.size());
  return CheckSecretScalar(*suite.set, ell, key);
}

void Sidh::Run(const Pass& pass) const {
  const int ell = OwnerEll(pass.suite, pass.shape().role);
  switch (pass.shape().operation) {
    case Operation::kGenerateKeyPair:
    case Operation::kDerivePublicKey:
      LoadSecrets(pass, ell);
      return ReturnOwnKeys(pass, ell);
    case Operation::kComputeSharedSecret:
    case Operation::kAcceptExchange:
      Admit(pass, OtherEll(ell));
      LoadSecrets(pass, ell);
      if (pass.shape().operation == Operation::kAcceptExchange)
        ReturnOwnKeys(pass, ell);
      return ReturnSharedSecrets(pass, ell);
    case Operation::kValidatePublicKey:
      Admit(pass, ell);
      return ReportJInvariants(pass);
    default:
      Admit(pass, ell);
      return Recode(pass, ell,
                    pass.shape().operation == Operation::kCompressPublicKey);
  }
}

void Sidh::LoadSecrets(const Pass& pass, int ell) const {
  const size_t size = pass.set().SecretBytes(ell);
  const Operation operation = pass.shape().operation;
  pass.ForEach([&](PassJob& job) {
    ByteView key = job.request->private_key;
    SecretBytes fresh;
    if (operation == Operation::kGenerateKeyPair ||
        operation == Operation::kAcceptExchange) {
      fresh.resize(size + TailBytes());
      ISOKEX_TRY(DrawSecretScalar(pass.set(), ell, pass.random,
                                  MutableByteView(fresh).first(size)));
      ISOKEX_TRY(DrawTail(pass.random, MutableByteView(fresh).subspan(size)));
      key = fresh;
    }
    job.own.secret = ReadSecret<6>(key.first(size));
    LoadTail(key.last(TailBytes()), job);
    if (operation == Operation::kGenerateKeyPair)
      job.response->private_key = std::move(fresh);
    return absl::OkStatus();
  });
}

void Sidh::ReturnOwnKeys(const Pass& pass, int ell) const {
  MakeOwnKeys(pass, ell, WantsCompressed(pass.suite, pass.shape()));
  pass.ForEach([&](PassJob& job) {
    job.response->public_key = WriteKey(pass.set(), ell, job.own.key);
    return absl::OkStatus();
  });
  AppendPublicTails(pass);
}

void Sidh::ReturnSharedSecrets(const Pass& pass, int ell) const {
  AgreeWithPeers(pass, ell);
  pass.ForEach([&](PassJob& job) {
    job.response->shared_secret = SecretFp2(pass.set(), job.peer.value);
    return absl::OkStatus();
  });
  MixSecrets(pass);
}

void Sidh::Admit(const Pass& pass, int owner) const {
  AdmitPeerKeys(pass, owner, TailBytes());
  AdmitPeerTails(pass);
}

void Sidh::Recode(const Pass& pass, int owner, bool compress) const {
  // A compressed key may name a later basis, so it is expanded before it too is
  // compressed.
  pass.InLanes(&PassJob::peer, [&](Lanes lanes) {
    if (lanes[0]->key.compressed)
      pass.arithmetic->Decompress(pass.For(owner), lanes);
    if (compress) pass.arithmetic->Compress(pass.For(owner), lanes);
  });
  pass.ForEach([&](PassJob& job) {
    if (job.peer.fault != Reason::kUnspecified) {
      return Refusal(
          job.peer.fault,
          "public_key lies on a curve with no basis to compress over");
    }
    Bytes& key = job.response->public_key;
    key = WriteKey(pass.set(), owner, job.peer.key);
    const ByteView tail = job.request->public_key.last(TailBytes());
    key.insert(key.end(), tail.begin(), tail.end());
    return absl::OkStatus();
  });
}

}  // namespace isokex
