#include "core/sidh/sidh.h"

#include <cstddef>

#include "core/base/secret.h"
#include "core/sidh/key_codec.h"
#include "core/sidh/secret_scalar.h"
#include "core/sidh/steps.h"

namespace isokex::sidh {

SuiteInfo DescribeSidh(const ParameterSet& set) {
  SuiteInfo info = {.kind = Kind::kKeyExchange,
                    .security = Security::kBroken,
                    .shared_secret_bytes = 2 * set.FpBytes(),
                    .security_note = kBrokenNote};
  for (const Role role : {Role::kAlice, Role::kBob}) {
    const size_t plain = PlainKeyBytes(set);
    const size_t compressed = CompressedKeyBytes(set, EllOf(role));
    info.key_sizes.push_back(
        {.role = role,
         .private_key = set.Secrets(EllOf(role)).bytes,
         .public_key = set.edition.compresses ? compressed : plain,
         .plain_public_key = plain,
         .compressed_public_key = compressed});
  }
  return info;
}

bool WantsCompressed(const ParameterSet& set, const Request& request) {
  return request.encoding == Encoding::kUnspecified
             ? set.edition.compresses
             : request.encoding == Encoding::kCompressed;
}

Sidh::Encodings Sidh::EncodingsOf(const Request& request) const {
  const size_t size = request.public_key.size();
  return {.reads_compressed = size != 0 && size != PlainKeyBytes(set()),
          .writes_compressed = WantsCompressed(set(), request)};
}

Steps Sidh::MicrosOfSteps(const Request& request) const {
  return MicrosFor(EncodingsOf(request));
}

uint32_t Sidh::Variant(const Request& request) const {
  return EncodingsOf(request).Number();
}

absl::Status Sidh::CheckPrivateKey(const SuiteInfo& suite, Role role,
                                   ByteView key) const {
  const size_t size = set().Secrets(EllOf(role)).bytes;
  // CIRCL writes Alice's p434 key with a zero byte too many. That byte is no
  // part of k, so it may be revealed.
  const bool padded =
      key.size() == size + 1 && Declassify(IsZeroBit(key.back()));
  if (key.size() != size && !padded)
    return WrongPrivateKeyLength(suite, role, key.size());
  return CheckSecretScalar(set(), EllOf(role), key);
}

void Sidh::GenerateKeyPair(const Pass& pass) const {
  const SidhSteps steps = StepsOf(pass);
  const int ell = EllOf(pass.first_request().role);
  const PerCall<SecretBytes> private_keys = steps.DrawPrivateKeys(ell);
  pass.Output(&Response::private_key, private_keys);
  pass.Output(
      &Response::public_key,
      steps.MakePublicKeys(ell, WantsCompressed(set(), pass.first_request()),
                           steps.ReadSecrets(ell, pass.ViewsOf(private_keys))));
}

void Sidh::DerivePublicKey(const Pass& pass) const {
  const SidhSteps steps = StepsOf(pass);
  const int ell = EllOf(pass.first_request().role);
  pass.Output(&Response::public_key,
              steps.MakePublicKeys(
                  ell, WantsCompressed(set(), pass.first_request()),
                  steps.ReadSecrets(ell, pass.Input(&Request::private_key))));
}

void Sidh::ValidatePublicKey(const Pass& pass) const {
  const SidhSteps steps = StepsOf(pass);
  const int ell = EllOf(pass.first_request().role);
  pass.Output(&Response::j_invariant,
              steps.JInvariants(steps.AcceptKeys(
                  ell, "public_key", pass.Input(&Request::public_key))));
}

void Sidh::ComputeSharedSecret(const Pass& pass) const {
  const SidhSteps steps = StepsOf(pass);
  const int ell = EllOf(pass.first_request().role);
  const AcceptedKeys peers = steps.AcceptKeys(OtherEll(ell), "peer_public_key",
                                              pass.Input(&Request::public_key));
  const PerCall<ScalarWords> secrets =
      steps.ReadSecrets(ell, pass.Input(&Request::private_key));
  pass.Output(&Response::shared_secret, steps.Agree(ell, secrets, peers));
}

void Sidh::AcceptExchange(const Pass& pass) const {
  const SidhSteps steps = StepsOf(pass);
  const int ell = EllOf(pass.first_request().role);
  const AcceptedKeys peers = steps.AcceptKeys(OtherEll(ell), "peer_public_key",
                                              pass.Input(&Request::public_key));
  const PerCall<SecretBytes> private_keys = steps.DrawPrivateKeys(ell);
  const PerCall<ScalarWords> secrets =
      steps.ReadSecrets(ell, pass.ViewsOf(private_keys));
  pass.Output(&Response::public_key,
              steps.MakePublicKeys(
                  ell, WantsCompressed(set(), pass.first_request()), secrets));
  pass.Output(&Response::shared_secret, steps.Agree(ell, secrets, peers));
}

void Sidh::CompressPublicKey(const Pass& pass) const {
  Recode(pass, Encoding::kCompressed);
}

void Sidh::DecompressPublicKey(const Pass& pass) const {
  Recode(pass, Encoding::kPlain);
}

void Sidh::Recode(const Pass& pass, Encoding encoding) const {
  const SidhSteps steps = StepsOf(pass);
  const int ell = EllOf(pass.first_request().role);
  const AcceptedKeys keys =
      steps.AcceptKeys(ell, "public_key", pass.Input(&Request::public_key));
  pass.Output(&Response::public_key, steps.Encode(ell, encoding, keys));
}

}  // namespace isokex::sidh
