#include "core/standard/x_wing.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/base/status_macros.h"
#include "core/base/words.h"
#include "core/primitives/hash.h"
#include "core/primitives/ml_kem.h"
#include "core/primitives/x25519.h"
#include "core/standard/hpke.h"
#include "core/standard/x25519_exchange.h"

namespace isokex {
namespace {

// Of the private key, each secret, and both X25519 keys.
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
  MlKemKey ml_kem;
  X25519PrivateKey x25519;
  Bytes public_key;
};

absl::StatusOr<KeyPair> Expand(ByteView private_key) {
  SecretBytes seeds(MlKemKey::kSeedBytes + kUnit);
  ISOKEX_TRY(Shake256({private_key}, seeds));
  ISOKEX_ASSIGN(MlKemKey ml_kem,
                MlKemKey::FromSeed(kMlKem768, MlKemPart<ByteView>(seeds)));
  ISOKEX_ASSIGN(X25519PrivateKey x25519,
                X25519PrivateKey::FromBytes(ByteView(seeds).last(kUnit)));
  Bytes public_key(kPublicKeyBytes);
  ISOKEX_TRY(ml_kem.WritePublicKey(MlKemPart<MutableByteView>(public_key)));
  ISOKEX_TRY(x25519.WritePublicKey(MutableByteView(public_key).last(kUnit)));
  return KeyPair{std::move(ml_kem), std::move(x25519), std::move(public_key)};
}

absl::Status Combine(ByteView secrets, ByteView ciphertext, ByteView public_key,
                     Response& response) {
  response.shared_secret.resize(kUnit);
  return Sha3({secrets, ciphertext.last(kUnit), public_key.last(kUnit),
               AsBytes("\\.//^\\")},
              response.shared_secret);
}

absl::Status DeriveOne(ByteView private_key, Response& response) {
  ISOKEX_ASSIGN(KeyPair pair, Expand(private_key));
  response.public_key = std::move(pair.public_key);
  return absl::OkStatus();
}

// Validates a public key, and returns its ML-KEM part. Testing the other part
// takes an X25519 operation, whose secret an encapsulation can use.
absl::StatusOr<MlKemKey> ReadPublicKey(ByteView public_key,
                                       const X25519PrivateKey& ephemeral,
                                       MutableByteView x25519_secret) {
  ISOKEX_ASSIGN(std::optional<MlKemKey> ml_kem,
                MlKemKey::FromPublicKey(kMlKem768, MlKemPart(public_key)));
  if (!ml_kem) {
    return Refusal(Reason::kNonCanonical,
                   "public_key is not canonical: a coefficient of its ML-KEM "
                   "part is not below 3329");
  }
  ISOKEX_TRY(RequireCanonicalX25519("public_key", public_key.last(kUnit)));
  ISOKEX_ASSIGN(const X25519PrivateKey::Peer peer,
                ephemeral.Agree(public_key.last(kUnit), x25519_secret));
  if (peer == X25519PrivateKey::Peer::kOfLowOrder) {
    return Refusal(Reason::kWrongPointOrder,
                   "public_key has an X25519 point of low order");
  }
  return *std::move(ml_kem);
}

absl::Status EncapsulateOne(ByteView public_key, ByteView randomness,
                            Response& response) {
  SecretBytes secrets(2 * kUnit);
  ISOKEX_ASSIGN(const X25519PrivateKey ephemeral,
                X25519PrivateKey::FromBytes(randomness.last(kUnit)));
  ISOKEX_ASSIGN(const MlKemKey ml_kem,
                ReadPublicKey(public_key, ephemeral,
                              MutableByteView(secrets).last(kUnit)));
  response.ciphertext.resize(kCiphertextBytes);
  const MutableByteView ciphertext = response.ciphertext;
  ISOKEX_TRY(ml_kem.Encapsulate(MlKemPart(randomness), MlKemPart(ciphertext),
                                MlKemPart<MutableByteView>(secrets)));
  ISOKEX_TRY(ephemeral.WritePublicKey(ciphertext.last(kUnit)));
  return Combine(secrets, ciphertext, public_key, response);
}

absl::Status DecapsulateOne(ByteView private_key, ByteView ciphertext,
                            Response& response) {
  ISOKEX_ASSIGN(const KeyPair pair, Expand(private_key));
  SecretBytes secrets(2 * kUnit);
  ISOKEX_TRY(pair.ml_kem.Decapsulate(MlKemPart(ciphertext),
                                     MlKemPart<MutableByteView>(secrets)));
  // A point of low order is no error in a ciphertext.
  ISOKEX_TRY(
      pair.x25519
          .Agree(ciphertext.last(kUnit), MutableByteView(secrets).last(kUnit))
          .status());
  return Combine(secrets, ciphertext, pair.public_key, response);
}

// The private key and the randomness are the bytes 0, 1, 2 and so on.
absl::StatusOr<bool> GivesKnownSecret(const Resources& /*resources*/) {
  constexpr Words<4> kSecret = WordsFromHex<4>(
      "23209350eb9eac244378bcafc1a31548ebce8c3e8ff82220481b753f37c4f89e");
  std::array<uint8_t, 3 * kUnit> counting;
  std::iota(counting.begin(), counting.end(), 0);
  const ByteView private_key = ByteView(counting).first(kUnit);
  Response sent, opened;
  ISOKEX_TRY(DeriveOne(private_key, opened));
  ISOKEX_TRY(EncapsulateOne(opened.public_key,
                            ByteView(counting).subspan(kUnit), sent));
  ISOKEX_TRY(DecapsulateOne(private_key, sent.ciphertext, opened));
  return WordsFromBytes<4>(sent.shared_secret) == kSecret &&
         opened.shared_secret == sent.shared_secret;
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
  // With what a call costs around them, which matters for steps this short.
  return {.generate = 120, .validate = 40, .agree = 40};
}

KnownAnswer XWing::known_answer() const { return {"X-Wing", GivesKnownSecret}; }

void XWing::GenerateKeyPair(const Pass& pass) const {
  pass.ForEach([&](const PassCall& call) {
    call.response.private_key.resize(kUnit);
    ISOKEX_TRY(pass.resources().random.Fill(call.response.private_key));
    return DeriveOne(call.response.private_key, call.response);
  });
}

void XWing::DerivePublicKey(const Pass& pass) const {
  pass.ForEach([](const PassCall& call) {
    return DeriveOne(call.request.private_key, call.response);
  });
}

void XWing::ValidatePublicKey(const Pass& pass) const {
  pass.ForEach([](const PassCall& call) -> absl::Status {
    // Any scalar will do: each clears the low orders, and nothing else.
    std::array<uint8_t, kUnit> scratch{};
    ISOKEX_ASSIGN(const X25519PrivateKey any,
                  X25519PrivateKey::FromBytes(scratch));
    return ReadPublicKey(call.request.public_key, any, scratch).status();
  });
}

void XWing::Encapsulate(const Pass& pass) const {
  pass.ForEach([&](const PassCall& call) {
    SecretBytes randomness(2 * kUnit);
    ISOKEX_TRY(pass.resources().random.Fill(randomness));
    return EncapsulateOne(call.request.public_key, randomness, call.response);
  });
}

void XWing::Decapsulate(const Pass& pass) const {
  pass.ForEach([](const PassCall& call) {
    return DecapsulateOne(call.request.private_key, call.request.ciphertext,
                          call.response);
  });
}

// Any bytes are an ML-KEM ciphertext, so only the X25519 part can tell.
void XWing::ValidateCiphertext(const Pass& pass) const {
  pass.ForEach([](const PassCall& call) {
    const ByteView point = call.request.ciphertext.last(kUnit);
    ISOKEX_TRY(RequireCanonicalX25519("ciphertext", point));
    return RefuseSmallOrderX25519("ciphertext", point);
  });
}

void XWing::Encrypt(const Pass& pass) const {
  HpkeEncrypt(*this, kAsHpkeKem, pass);
}

void XWing::Decrypt(const Pass& pass) const {
  HpkeDecrypt(*this, kAsHpkeKem, pass);
}

}  // namespace isokex
