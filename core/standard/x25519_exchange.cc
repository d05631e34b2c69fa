#include "core/standard/x25519_exchange.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "core/base/words.h"
#include "core/primitives/x25519.h"
#include "core/standard/hpke.h"

namespace isokex {
namespace {

constexpr size_t kBytes = X25519PrivateKey::kBytes;
constexpr HpkeKem kDhkem = {0x0020, kBytes};

absl::StatusOr<Bytes> PublicKeyOf(const X25519PrivateKey& key) {
  Bytes public_key(kBytes);
  ISOKEX_TRY(key.WritePublicKey(public_key));
  return public_key;
}

absl::Status WritePublicKeyOf(ByteView private_key, Response& response) {
  ISOKEX_ASSIGN(const X25519PrivateKey key,
                X25519PrivateKey::FromBytes(private_key));
  ISOKEX_ASSIGN(response.public_key, PublicKeyOf(key));
  return absl::OkStatus();
}

absl::StatusOr<X25519PrivateKey> DrawKey(RandomSource& random) {
  SecretBytes bytes(kBytes);
  ISOKEX_TRY(random.Fill(bytes));
  return X25519PrivateKey::FromBytes(bytes);
}

// `field` is the name of the peer's key in the RPC.
absl::StatusOr<SecretBytes> Agree(const X25519PrivateKey& key,
                                  std::string_view field, ByteView peer_key) {
  SecretBytes secret(kBytes);
  ISOKEX_ASSIGN(const X25519PrivateKey::Peer peer, key.Agree(peer_key, secret));
  if (peer == X25519PrivateKey::Peer::kSound) return secret;
  return Refusal(Reason::kWrongPointOrder,
                 absl::StrCat(field, " has an X25519 point of low order"));
}

absl::StatusOr<SecretBytes> Agree(ByteView private_key, std::string_view field,
                                  ByteView peer_key) {
  ISOKEX_ASSIGN(const X25519PrivateKey key,
                X25519PrivateKey::FromBytes(private_key));
  return Agree(key, field, peer_key);
}

// RFC 9180, section 4.1. Its ciphertext is a public key that is used once.
class Dhkem final : public KeyEncapsulation {
 public:
  void Encapsulate(const Pass& pass) const override {
    pass.ForEach([&](const PassCall& call) -> absl::Status {
      const ByteView recipient = call.request.public_key;
      ISOKEX_TRY(RequireCanonicalX25519("public_key", recipient));
      ISOKEX_ASSIGN(const X25519PrivateKey ephemeral,
                    DrawKey(pass.resources().random));
      ISOKEX_ASSIGN(const SecretBytes dh,
                    Agree(ephemeral, "public_key", recipient));
      ISOKEX_ASSIGN(call.response.ciphertext, PublicKeyOf(ephemeral));
      call.response.shared_secret.resize(kBytes);
      return DhkemSecret(kDhkem, dh, call.response.ciphertext, recipient,
                         call.response.shared_secret);
    });
  }

  void Decapsulate(const Pass& pass) const override {
    pass.ForEach([](const PassCall& call) -> absl::Status {
      const ByteView enc = call.request.ciphertext;
      ISOKEX_ASSIGN(const X25519PrivateKey key,
                    X25519PrivateKey::FromBytes(call.request.private_key));
      ISOKEX_ASSIGN(const SecretBytes dh, Agree(key, "ciphertext", enc));
      ISOKEX_ASSIGN(const Bytes recipient, PublicKeyOf(key));
      call.response.shared_secret.resize(kBytes);
      return DhkemSecret(kDhkem, dh, enc, recipient,
                         call.response.shared_secret);
    });
  }
};

// RFC 7748, section 5.2: the first iteration from the base point.
absl::StatusOr<bool> GivesTheRfcsSecret(const Resources& /*resources*/) {
  constexpr std::array<uint8_t, kBytes> kNine = {9};
  ISOKEX_ASSIGN(const SecretBytes secret, Agree(kNine, "", kNine));
  return absl::BytesToHexString(AsString(secret)) ==
         "422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079";
}

}  // namespace

absl::Status RequireCanonicalX25519(std::string_view field, ByteView point) {
  constexpr Words<4> kPrime = WordsFromHex<4>(
      "7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffed");
  if (LessBit(WordsFromBytes<4>(point), kPrime)) return absl::OkStatus();
  return Refusal(
      Reason::kNonCanonical,
      absl::StrCat(field,
                   " is not canonical: its X25519 point is not below 2^255 - "
                   "19, so the two sides would get different secrets"));
}

absl::Status RefuseSmallOrderX25519(std::string_view field, ByteView point) {
  // Any scalar will do: each clears the low orders, and nothing else.
  constexpr std::array<uint8_t, kBytes> kAny{};
  return Agree(kAny, field, point).status();
}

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
  return {.generate = 50, .validate = 40, .agree = 50};
}

KnownAnswer X25519Exchange::known_answer() const {
  return {"X25519", GivesTheRfcsSecret};
}

absl::StatusOr<SecretBytes> X25519Exchange::CanonicalPrivateKey(
    ByteView key) const {
  SecretBytes clamped(key.begin(), key.end());
  clamped.front() &= 0xf8;
  clamped.back() = (clamped.back() & 0x7f) | 0x40;
  return clamped;
}

void X25519Exchange::GenerateKeyPair(const Pass& pass) const {
  pass.ForEach([&](const PassCall& call) {
    call.response.private_key.resize(kBytes);
    ISOKEX_TRY(pass.resources().random.Fill(call.response.private_key));
    return WritePublicKeyOf(call.response.private_key, call.response);
  });
}

void X25519Exchange::DerivePublicKey(const Pass& pass) const {
  pass.ForEach([](const PassCall& call) {
    return WritePublicKeyOf(call.request.private_key, call.response);
  });
}

void X25519Exchange::ValidatePublicKey(const Pass& pass) const {
  pass.ForEach([](const PassCall& call) {
    return RefuseSmallOrderX25519("public_key", call.request.public_key);
  });
}

void X25519Exchange::ComputeSharedSecret(const Pass& pass) const {
  pass.ForEach([](const PassCall& call) -> absl::Status {
    ISOKEX_ASSIGN(call.response.shared_secret,
                  Agree(call.request.private_key, "peer_public_key",
                        call.request.public_key));
    return absl::OkStatus();
  });
}

void X25519Exchange::AcceptExchange(const Pass& pass) const {
  pass.ForEach([&](const PassCall& call) -> absl::Status {
    ISOKEX_ASSIGN(const X25519PrivateKey key, DrawKey(pass.resources().random));
    ISOKEX_ASSIGN(call.response.shared_secret,
                  Agree(key, "peer_public_key", call.request.public_key));
    ISOKEX_ASSIGN(call.response.public_key, PublicKeyOf(key));
    return absl::OkStatus();
  });
}

void X25519Exchange::Encrypt(const Pass& pass) const {
  HpkeEncrypt(Dhkem(), kDhkem, pass);
}

void X25519Exchange::Decrypt(const Pass& pass) const {
  HpkeDecrypt(Dhkem(), kDhkem, pass);
}

}  // namespace isokex
