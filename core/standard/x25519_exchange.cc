#include "core/standard/x25519_exchange.h"

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "absl/status/status_macros.h"
#include "absl/strings/escaping.h"
#include "core/primitives/x25519.h"
#include "core/standard/hpke.h"
#include "core/standard/shared_keys.h"
#include "core/standard/x25519_steps.h"

namespace isokex {
namespace {

constexpr size_t kBytes = kX25519Bytes;
constexpr HpkeKem kDhkem = {0x0020, kBytes};

Bytes PublicKeyOf(ByteView private_key) {
  Bytes public_key(kBytes);
  WriteX25519PublicKey(private_key, public_key);
  return public_key;
}

PerCall<X25519Value> DrawKeys(const Pass& pass) {
  return pass.Map<X25519Value>(
      [&](const PassCall&) -> absl::StatusOr<X25519Value> {
        X25519Value key;
        ABSL_RETURN_IF_ERROR(pass.resources().random.Fill(key));
        return key;
      });
}

// Returns each call's secret with the point in `field`, which the RPC calls
// `name`.
PerCall<X25519Value> Agree(const Pass& pass, const PerCall<ByteView>& keys,
                           ByteView Request::* field, std::string_view name) {
  pass.ForEach([&](const PassCall& call) {
    return RefuseSmallOrderX25519Vartime(name, call.request.*field);
  });
  return X25519Secrets(pass, keys, pass.Input(field));
}

void AgreeWithPeers(const Pass& pass, const PerCall<ByteView>& keys) {
  pass.ForEach(
      [](const PassCall& call, const X25519Value& secret) {
        call.response.shared_secret.assign(secret.begin(), secret.end());
      },
      Agree(pass, keys, &Request::public_key, "peer_public_key"));
}

// RFC 9180, section 4.1. Its ciphertext is a public key that is used once.
class Dhkem final : public KeyEncapsulation {
 public:
  void Encapsulate(const Pass& pass) const override {
    pass.ForEach([](const PassCall& call) {
      return RequireCanonicalX25519("public_key", call.request.public_key);
    });
    const PerCall<X25519Value> keys = DrawKeys(pass);
    pass.ForEach(
        [](const PassCall& call, const X25519Value& key,
           const X25519Value& dh) {
          call.response.ciphertext = PublicKeyOf(key);
          call.response.shared_secret.resize(kBytes);
          return DhkemSecret(kDhkem, dh, call.response.ciphertext,
                             call.request.public_key,
                             call.response.shared_secret);
        },
        keys,
        Agree(pass, pass.ViewsOf(keys), &Request::public_key, "public_key"));
  }

  void Decapsulate(const Pass& pass) const override {
    const PerCall<X25519Value> secrets =
        Agree(pass, pass.Input(&Request::private_key), &Request::ciphertext,
              "ciphertext");
    pass.ForEach(
        [](const PassCall& call, const X25519Value& dh,
           const SharedKey<Bytes>& recipient) {
          call.response.shared_secret.resize(kBytes);
          return DhkemSecret(kDhkem, dh, call.request.ciphertext, *recipient,
                             call.response.shared_secret);
        },
        secrets,
        ExpandPrivateKeys<Bytes>(pass,
                                 [](ByteView key) -> absl::StatusOr<Bytes> {
                                   return PublicKeyOf(key);
                                 }));
  }
};

// This is the first iteration from the base point, in RFC 7748, section 5.2.
absl::StatusOr<bool> GivesTheRfcsSecret(const Resources& resources) {
  static constexpr X25519Value kNine = {9};
  const WipedArray<ByteView> nines(resources.in_lanes ? kMaxLanes : 1, kNine);
  return std::ranges::all_of(
      X25519Secrets(resources, nines, nines), [](const X25519Value& secret) {
        return absl::BytesToHexString(AsString(secret)) ==
               "422c8e7a6227d7bca1350b3e2bb7279f"
               "7897b87bb6854b783c60e80311ae3079";
      });
}

}  // namespace

SuiteInfo X25519Exchange::Describe() const {
  return {.kind = Kind::kNonInteractive,
          .security = Security::kClassicalOnly,
          .key_sizes = {{.private_key = kBytes, .public_key = kBytes}},
          .shared_secret_bytes = kBytes,
          .security_note =
              "No classical attack is known, but a large quantum computer "
              "would break it, and with it what is recorded today."};
}

Steps X25519Exchange::MicrosOfSteps(const Request& /*request*/) const {
  return {.generate = 12, .validate = 2, .agree = 30};
}

KnownAnswer X25519Exchange::known_answer() const {
  return {"X25519", GivesTheRfcsSecret};
}

LanePlan X25519Exchange::PlanLanes(Backend /*backend*/) const {
  return kPassesThatShareKeys;
}

size_t X25519Exchange::StackBytes(const Resources& resources) const {
  return (resources.in_lanes ? size_t{30} : size_t{8}) << 10;
}

absl::StatusOr<SecretBytes> X25519Exchange::CanonicalPrivateKey(
    ByteView key) const {
  SecretBytes clamped(key.begin(), key.end());
  clamped.front() &= 0xf8;
  clamped.back() = (clamped.back() & 0x7f) | 0x40;
  return clamped;
}

void X25519Exchange::GenerateKeyPair(const Pass& pass) const {
  pass.ForEach([&](const PassCall& call) -> absl::Status {
    call.response.private_key.resize(kBytes);
    ABSL_RETURN_IF_ERROR(
        pass.resources().random.Fill(call.response.private_key));
    call.response.public_key = PublicKeyOf(call.response.private_key);
    return absl::OkStatus();
  });
}

void X25519Exchange::DerivePublicKey(const Pass& pass) const {
  pass.ForEach([](const PassCall& call) {
    call.response.public_key = PublicKeyOf(call.request.private_key);
  });
}

void X25519Exchange::ValidatePublicKey(const Pass& pass) const {
  pass.ForEach([](const PassCall& call) {
    return RefuseSmallOrderX25519Vartime("public_key", call.request.public_key);
  });
}

void X25519Exchange::ComputeSharedSecret(const Pass& pass) const {
  AgreeWithPeers(pass, pass.Input(&Request::private_key));
}

void X25519Exchange::AcceptExchange(const Pass& pass) const {
  const PerCall<X25519Value> keys = DrawKeys(pass);
  AgreeWithPeers(pass, pass.ViewsOf(keys));
  pass.ForEach(
      [](const PassCall& call, const X25519Value& key) {
        call.response.public_key = PublicKeyOf(key);
      },
      keys);
}

void X25519Exchange::Encrypt(const Pass& pass) const {
  HpkeEncrypt(Dhkem(), kDhkem, pass);
}

void X25519Exchange::Decrypt(const Pass& pass) const {
  HpkeDecrypt(Dhkem(), kDhkem, pass);
}

}  // namespace isokex
