#include "core/sidh/bigmont.h"

#include <cstddef>
#include <string_view>

#include "absl/status/status_macros.h"
#include "core/primitives/hash.h"
#include "core/sidh/bigmont_curve.h"
#include "core/sidh/key_codec.h"
#include "core/sidh/secret_scalar.h"
#include "core/sidh/sidh.h"
#include "core/sidh/steps.h"

namespace isokex::sidh {
namespace {

constexpr size_t kSecretBytes = 32;

template <class View>
View SidhHalf(View key) {
  return key.first(key.size() - BigMontCurve::kBytes);
}

template <class View>
View CurveHalf(View key) {
  return key.last(BigMontCurve::kBytes);
}

// Each step of the hybrid is that step of both halves.
class HybridSteps {
 public:
  struct PeerKeys {
    AcceptedKeys sidh;
    PerCall<FpWords> curve;
  };

  HybridSteps(const Pass& pass, const ParameterSet& set, const SidhSteps& sidh)
      : pass_(pass),
        set_(set),
        ell_(EllOf(pass.first_request().role)),
        sidh_(sidh),
        curve_(pass, sidh.arithmetic()) {}

  PerCall<SecretBytes> DrawPrivateKeys() const {
    return pass_.Map<SecretBytes>(
        [&](const PassCall&) -> absl::StatusOr<SecretBytes> {
          RandomSource& random = pass_.resources().random;
          SecretBytes key(set_.Secrets(ell_).bytes + BigMontCurve::kBytes);
          ABSL_RETURN_IF_ERROR(DrawSecretScalar(
              set_.Secrets(ell_), random, SidhHalf<MutableByteView>(key)));
          ABSL_RETURN_IF_ERROR(BigMontCurve::DrawPrivateKey(
              random, CurveHalf<MutableByteView>(key)));
          return key;
        });
  }

  PerCall<Bytes> MakePublicKeys(const PerCall<ByteView>& private_keys) const {
    const PerCall<Bytes> first =
        sidh_.MakePublicKeys(ell_, WantsCompressed(set_, pass_.first_request()),
                             sidh_.ReadSecrets(ell_, private_keys));
    return Join(first, curve_.MakePublicKeys(Take(CurveHalf, private_keys)));
  }

  PeerKeys AcceptPeerKeys() const {
    return Accept(OtherEll(ell_), "peer_public_key");
  }

  PerCall<Bytes> Validate() const {
    return sidh_.JInvariants(Accept(ell_, "public_key").sidh);
  }

  PerCall<SecretBytes> Agree(const PerCall<ByteView>& private_keys,
                             const PeerKeys& peers) const {
    return pass_.Map<SecretBytes>(
        [](const PassCall&, ByteView j,
           ByteView x) -> absl::StatusOr<SecretBytes> {
          SecretBytes secret(kSecretBytes);
          ABSL_RETURN_IF_ERROR(
              Shake256({AsBytes("isokex bigmont v1"), j, x}, secret));
          return secret;
        },
        sidh_.Agree(ell_, sidh_.ReadSecrets(ell_, private_keys), peers.sidh),
        curve_.Agree(Take(CurveHalf, private_keys), peers.curve));
  }

  // Only the SIDH half has two encodings.
  PerCall<Bytes> Recode(Encoding encoding) const {
    return Join(sidh_.Encode(ell_, encoding, Accept(ell_, "public_key").sidh),
                Take(CurveHalf, pass_.Input(&Request::public_key)));
  }

 private:
  PeerKeys Accept(int owner, std::string_view field) const {
    const PerCall<ByteView> keys = pass_.Input(&Request::public_key);
    return {sidh_.AcceptKeys(owner, field, Take(SidhHalf, keys)),
            curve_.AcceptKeys(field, Take(CurveHalf, keys))};
  }

  PerCall<ByteView> Take(ByteView (*half)(ByteView),
                         const PerCall<ByteView>& keys) const {
    return pass_.Map<ByteView>(
        [half](const PassCall&, ByteView key) { return half(key); }, keys);
  }

  template <class Second>
  PerCall<Bytes> Join(const PerCall<Bytes>& first,
                      const PerCall<Second>& second) const {
    return pass_.Map<Bytes>(
        [](const PassCall&, Bytes key, ByteView rest) {
          key.insert(key.end(), rest.begin(), rest.end());
          return key;
        },
        first, second);
  }

  const Pass& pass_;
  const ParameterSet& set_;
  const int ell_;
  const SidhSteps sidh_;
  const BigMontCurve curve_;
};

}  // namespace

SuiteInfo BigMont::Describe() const {
  SuiteInfo info = DescribeSidh(set());
  info.security = Security::kClassicalOnly;
  info.security_note =
      "Its SIDH half is broken; only its elliptic-curve half holds, and not "
      "against a quantum computer.";
  info.shared_secret_bytes = kSecretBytes;
  for (KeySizes& sizes : info.key_sizes) {
    for (size_t* size :
         {&sizes.private_key, &sizes.public_key, &sizes.plain_public_key,
          &sizes.compressed_public_key}) {
      *size += BigMontCurve::kBytes;
    }
  }
  return info;
}

BigMont::Encodings BigMont::EncodingsOf(const Request& request) const {
  return {.reads_compressed =
              !request.public_key.empty() &&
              SidhHalf(request.public_key).size() != PlainKeyBytes(set()),
          .writes_compressed = WantsCompressed(set(), request)};
}

Steps BigMont::MicrosOfSteps(const Request& request) const {
  return MicrosFor(EncodingsOf(request));
}

uint32_t BigMont::Variant(const Request& request) const {
  return EncodingsOf(request).Number();
}

absl::Status BigMont::CheckPrivateKey(const SuiteInfo& suite, Role role,
                                      ByteView key) const {
  if (key.size() != SizesOf(suite, role).private_key)
    return WrongPrivateKeyLength(suite, role, key.size());
  ABSL_RETURN_IF_ERROR(CheckSecretScalar(set(), EllOf(role), SidhHalf(key)));
  return BigMontCurve::CheckPrivateKey(CurveHalf(key));
}

void BigMont::GenerateKeyPair(const Pass& pass) const {
  const HybridSteps steps(pass, set(), StepsOf(pass));
  const PerCall<SecretBytes> private_keys = steps.DrawPrivateKeys();
  pass.Output(&Response::private_key, private_keys);
  pass.Output(&Response::public_key,
              steps.MakePublicKeys(pass.ViewsOf(private_keys)));
}

void BigMont::DerivePublicKey(const Pass& pass) const {
  const HybridSteps steps(pass, set(), StepsOf(pass));
  pass.Output(&Response::public_key,
              steps.MakePublicKeys(pass.Input(&Request::private_key)));
}

void BigMont::ValidatePublicKey(const Pass& pass) const {
  const HybridSteps steps(pass, set(), StepsOf(pass));
  pass.Output(&Response::j_invariant, steps.Validate());
}

void BigMont::ComputeSharedSecret(const Pass& pass) const {
  const HybridSteps steps(pass, set(), StepsOf(pass));
  const HybridSteps::PeerKeys peers = steps.AcceptPeerKeys();
  pass.Output(&Response::shared_secret,
              steps.Agree(pass.Input(&Request::private_key), peers));
}

void BigMont::AcceptExchange(const Pass& pass) const {
  const HybridSteps steps(pass, set(), StepsOf(pass));
  const HybridSteps::PeerKeys peers = steps.AcceptPeerKeys();
  const PerCall<SecretBytes> private_keys = steps.DrawPrivateKeys();
  pass.Output(&Response::public_key,
              steps.MakePublicKeys(pass.ViewsOf(private_keys)));
  pass.Output(&Response::shared_secret,
              steps.Agree(pass.ViewsOf(private_keys), peers));
}

void BigMont::CompressPublicKey(const Pass& pass) const {
  const HybridSteps steps(pass, set(), StepsOf(pass));
  pass.Output(&Response::public_key, steps.Recode(Encoding::kCompressed));
}

void BigMont::DecompressPublicKey(const Pass& pass) const {
  const HybridSteps steps(pass, set(), StepsOf(pass));
  pass.Output(&Response::public_key, steps.Recode(Encoding::kPlain));
}

ByteView BigMont::SidhPartOf(ByteView public_key) const {
  return SidhHalf(public_key);
}

}  // namespace isokex::sidh
