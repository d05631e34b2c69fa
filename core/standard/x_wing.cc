#include "core/standard/x_wing.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/status_macros.h"
#include "absl/status/statusor.h"
#include "core/primitives/hash.h"
#include "core/primitives/ml_kem.h"
#include "core/primitives/x25519.h"
#include "core/standard/hpke.h"
#include "core/standard/kem_self_test.h"
#include "core/standard/shared_keys.h"
#include "core/standard/x25519_steps.h"

namespace isokex {
namespace {

// This is the size of the private key, of each secret, and of X25519's keys.
constexpr size_t kUnit = 32;
// Each has ML-KEM's part first, and X25519's last.
constexpr size_t kPublicKeyBytes = kMlKem768.public_key_bytes + kUnit;
constexpr size_t kCiphertextBytes = kMlKem768.ciphertext_bytes + kUnit;
constexpr HpkeKem kAsHpkeKem = {0x647a, kCiphertextBytes};

template <class View>
View MlKemPart(View both) {
  return both.first(both.size() - kUnit);
}

struct KeyPair {
  ByteView x25519_private_key() const { return ByteView(seeds).last(kUnit); }

  SecretBytes seeds;
  MlKemKey ml_kem;
  X25519Value x25519_public_key;
};

absl::StatusOr<KeyPair> Expand(ByteView private_key) {
  SecretBytes seeds(MlKemKey::kSeedBytes + kUnit);
  ABSL_RETURN_IF_ERROR(Shake256({private_key}, seeds));
  ABSL_ASSIGN_OR_RETURN(
      MlKemKey ml_kem,
      MlKemKey::FromSeed(kMlKem768, MlKemPart<ByteView>(seeds)));
  KeyPair pair = {std::move(seeds), std::move(ml_kem)};
  WriteX25519PublicKey(pair.x25519_private_key(), pair.x25519_public_key);
  return pair;
}

absl::Status WritePublicKey(const KeyPair& pair, Response& response) {
  response.public_key.resize(kPublicKeyBytes);
  const MutableByteView key = response.public_key;
  std::ranges::copy(pair.x25519_public_key, key.last(kUnit).begin());
  return pair.ml_kem.WritePublicKey(MlKemPart(key));
}

// Takes the verdict on a public key's ML-KEM part, and checks the rest.
absl::Status CheckPublicKey(const absl::StatusOr<bool>& ml_kem_is_sound,
                            ByteView public_key) {
  ABSL_RETURN_IF_ERROR(ml_kem_is_sound.status());
  if (!*ml_kem_is_sound) {
    return Refusal(Reason::kNonCanonical,
                   "public_key is not canonical: a coefficient of its ML-KEM "
                   "part is not below 3329");
  }
  const ByteView point = public_key.last(kUnit);
  ABSL_RETURN_IF_ERROR(RequireCanonicalX25519("public_key", point));
  return RefuseSmallOrderX25519Vartime("public_key", point);
}

// Returns the X25519 part of a field of each request.
PerCall<ByteView> PointsOf(const Pass& pass, ByteView Request::* field) {
  return pass.Map<ByteView>([field](const PassCall& call) {
    return (call.request.*field).last(kUnit);
  });
}

// Replaces ML-KEM's secret with X-Wing's.
absl::Status Combine(SecretBytes& secret, ByteView x25519_secret,
                     ByteView ciphertext, ByteView public_key) {
  return Sha3({secret, x25519_secret, ciphertext.last(kUnit),
               public_key.last(kUnit), AsBytes("\\.//^\\")},
              secret);
}

}  // namespace

SuiteInfo XWing::Describe() const {
  return {.kind = Kind::kKem,
          .security = Security::kPostQuantum,
          .key_sizes = {{.private_key = kUnit, .public_key = kPublicKeyBytes}},
          .shared_secret_bytes = kUnit,
          .ciphertext_bytes = kCiphertextBytes,
          .security_note =
              "No classical or quantum attack is known, and it holds while "
              "either ML-KEM-768 or X25519 does."};
}

Steps XWing::MicrosOfSteps(const Request& /*request*/) const {
  return {.generate = 30, .validate = 5, .agree = 45};
}

KnownAnswer XWing::known_answer() const {
  return KemKnownAnswer("X-Wing", *this, "9ef8c4373f751b482022f88f3e8cceeb");
}

LanePlan XWing::PlanLanes(Backend /*backend*/) const {
  return kPassesThatShareKeys;
}

size_t XWing::StackBytes(const Resources& /*resources*/) const {
  return kMlKem768.stack_bytes;
}

void XWing::GenerateKeyPair(const Pass& pass) const {
  pass.ForEach([&](const PassCall& call) -> absl::Status {
    call.response.private_key.resize(kUnit);
    ABSL_RETURN_IF_ERROR(
        pass.resources().random.Fill(call.response.private_key));
    ABSL_ASSIGN_OR_RETURN(const KeyPair pair,
                          Expand(call.response.private_key));
    return WritePublicKey(pair, call.response);
  });
}

void XWing::DerivePublicKey(const Pass& pass) const {
  pass.ForEach(
      [](const PassCall& call, const SharedKey<KeyPair>& pair) {
        return WritePublicKey(*pair, call.response);
      },
      ExpandPrivateKeys<KeyPair>(pass, Expand));
}

void XWing::ValidatePublicKey(const Pass& pass) const {
  pass.ForEach([](const PassCall& call) {
    const ByteView key = call.request.public_key;
    return CheckPublicKey(MlKemKey::IsPublicKey(kMlKem768, MlKemPart(key)),
                          key);
  });
}

void XWing::Encapsulate(const Pass& pass) const {
  // This step does all but the ladder, and returns the private key for that.
  const PerCall<X25519Value> ephemeral_keys = pass.Map<X25519Value>(
      [&](const PassCall& call) -> absl::StatusOr<X25519Value> {
        std::array<uint8_t, 2 * kUnit> randomness;
        ABSL_RETURN_IF_ERROR(pass.resources().random.Fill(randomness));
        call.response.ciphertext.resize(kCiphertextBytes);
        call.response.shared_secret.resize(kUnit);
        const MutableByteView ciphertext = call.response.ciphertext;
        const ByteView recipient = call.request.public_key;
        ABSL_RETURN_IF_ERROR(CheckPublicKey(
            MlKemKey::Encapsulate(kMlKem768, MlKemPart(recipient),
                                  MlKemPart<ByteView>(randomness),
                                  MlKemPart(ciphertext),
                                  call.response.shared_secret),
            recipient));
        X25519Value key;
        std::ranges::copy(ByteView(randomness).last(kUnit), key.begin());
        WriteX25519PublicKey(key, ciphertext.last(kUnit));
        return key;
      });
  pass.ForEach(
      [](const PassCall& call, const X25519Value& secret) {
        return Combine(call.response.shared_secret, secret,
                       call.response.ciphertext, call.request.public_key);
      },
      X25519Secrets(pass, pass.ViewsOf(ephemeral_keys),
                    PointsOf(pass, &Request::public_key)));
}

void XWing::Decapsulate(const Pass& pass) const {
  const PerCall<SharedKey<KeyPair>> pairs =
      ExpandPrivateKeys<KeyPair>(pass, Expand);
  const PerCall<ByteView> x25519_keys = pass.Map<ByteView>(
      [](const PassCall&, const SharedKey<KeyPair>& pair) {
        return pair->x25519_private_key();
      },
      pairs);
  // A point of low order is no error in a ciphertext.
  pass.ForEach(
      [](const PassCall& call, const SharedKey<KeyPair>& pair,
         const X25519Value& secret) -> absl::Status {
        const ByteView ciphertext = call.request.ciphertext;
        call.response.shared_secret.resize(kUnit);
        ABSL_RETURN_IF_ERROR(pair->ml_kem.Decapsulate(
            MlKemPart(ciphertext), call.response.shared_secret));
        return Combine(call.response.shared_secret, secret, ciphertext,
                       pair->x25519_public_key);
      },
      pairs,
      X25519Secrets(pass, x25519_keys, PointsOf(pass, &Request::ciphertext)));
}

// Any bytes are an ML-KEM ciphertext, so only the X25519 part can tell.
void XWing::ValidateCiphertext(const Pass& pass) const {
  pass.ForEach([](const PassCall& call) -> absl::Status {
    const ByteView point = call.request.ciphertext.last(kUnit);
    ABSL_RETURN_IF_ERROR(RequireCanonicalX25519("ciphertext", point));
    return RefuseSmallOrderX25519Vartime("ciphertext", point);
  });
}

void XWing::Encrypt(const Pass& pass) const {
  HpkeEncrypt(*this, kAsHpkeKem, pass);
}

void XWing::Decrypt(const Pass& pass) const {
  HpkeDecrypt(*this, kAsHpkeKem, pass);
}

}  // namespace isokex
