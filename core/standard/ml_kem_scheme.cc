#include "core/standard/ml_kem_scheme.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "core/primitives/hash.h"
#include "core/standard/hpke.h"

namespace isokex {
namespace {

constexpr size_t kSeedBytes = MlKemKey::kSeedBytes;
constexpr size_t kSecretBytes = MlKemKey::kSecretBytes;
constexpr size_t kHashBytes = 32;

// What the two sizes differ in, besides their lengths.
struct Strength {
  uint16_t hpke_id;
  Steps micros;
  // The start of the secret, where the seed and the randomness are the bytes 0,
  // 1, 2 and so on.
  std::string_view known_secret;
};

Strength StrengthOf(const MlKemParameters& parameters) {
  if (&parameters == &kMlKem768)
    return {0x0041,
            {.generate = 50, .validate = 20, .agree = 30},
            "9cddd089ffe70e3996e76f7c8d06746d"};
  return {0x0042,
          {.generate = 70, .validate = 30, .agree = 40},
          "0ad8d1ea1b8dd788979b4379581218df"};
}

HpkeKem AsHpkeKem(const MlKemParameters& parameters) {
  return {StrengthOf(parameters).hpke_id, parameters.ciphertext_bytes};
}

}  // namespace

SuiteInfo MlKemScheme::Describe() const {
  return {.kind = Kind::kKem,
          .security = Security::kPostQuantum,
          .key_sizes = {{.private_key = kSeedBytes,
                         .public_key = parameters_.public_key_bytes}},
          .shared_secret_bytes = kSecretBytes,
          .ciphertext_bytes = parameters_.ciphertext_bytes,
          .security_note =
              "No classical or quantum attack is known on this NIST standard, "
              "but unlike X-Wing it rests on lattices alone."};
}

Steps MlKemScheme::MicrosOfSteps(const Request& /*request*/) const {
  return StrengthOf(parameters_).micros;
}

KnownAnswer MlKemScheme::known_answer() const {
  return {parameters_.name,
          [this](const Resources&) { return GivesKnownSecret(); }};
}

absl::StatusOr<bool> MlKemScheme::GivesKnownSecret() const {
  std::array<uint8_t, kSeedBytes + kSecretBytes> counting;
  std::iota(counting.begin(), counting.end(), 0);
  const ByteView seed = ByteView(counting).first(kSeedBytes);
  Response sent, opened;
  ISOKEX_TRY(DeriveOne(seed, opened));
  ISOKEX_TRY(EncapsulateOne(opened.public_key,
                            ByteView(counting).last(kSecretBytes), sent));
  ISOKEX_TRY(DecapsulateOne(seed, sent.ciphertext, opened));
  return opened.shared_secret == sent.shared_secret &&
         absl::BytesToHexString(AsString(sent.shared_secret))
             .starts_with(StrengthOf(parameters_).known_secret);
}

// FIPS 203, section 7.3. The parts that it compares are public.
absl::Status MlKemScheme::CheckPrivateKey(const SuiteInfo& suite, Role role,
                                          ByteView key) const {
  if (key.size() == kSeedBytes) return absl::OkStatus();
  if (key.size() != parameters_.expanded_key_bytes) {
    return WrongPrivateKeyLength(
        suite, role, key.size(),
        absl::StrCat(", or ", parameters_.expanded_key_bytes, " expanded"));
  }
  const size_t public_bytes = parameters_.public_key_bytes;
  const ByteView tail = key.last(public_bytes + kHashBytes + kSecretBytes);
  std::array<uint8_t, kHashBytes> hash;
  ISOKEX_TRY(Sha3({tail.first(public_bytes)}, hash));
  if (std::ranges::equal(hash, tail.subspan(public_bytes, kHashBytes)))
    return absl::OkStatus();
  return Refusal(Reason::kBadPrivateKey,
                 "private_key is damaged: its hash is not that of the public "
                 "key in it");
}

absl::StatusOr<SecretBytes> MlKemScheme::CanonicalPrivateKey(
    ByteView key) const {
  if (key.size() != kSeedBytes) return SecretBytes(key.begin(), key.end());
  ISOKEX_ASSIGN(const MlKemKey pair, ReadPrivateKey(key));
  SecretBytes expanded(parameters_.expanded_key_bytes);
  ISOKEX_TRY(pair.WriteExpandedKey(expanded));
  return expanded;
}

absl::StatusOr<MlKemKey> MlKemScheme::ReadPrivateKey(ByteView key) const {
  if (key.size() == kSeedBytes) return MlKemKey::FromSeed(parameters_, key);
  ISOKEX_ASSIGN(std::optional<MlKemKey> pair,
                MlKemKey::FromExpandedKey(parameters_, key));
  if (pair) return *std::move(pair);
  return Refusal(Reason::kBadPrivateKey,
                 "private_key holds a public key that does not match its "
                 "secret, or a coefficient that is not below 3329");
}

// FIPS 203, section 7.2.
absl::StatusOr<MlKemKey> MlKemScheme::ReadPublicKey(ByteView key) const {
  ISOKEX_ASSIGN(std::optional<MlKemKey> read,
                MlKemKey::FromPublicKey(parameters_, key));
  if (read) return *std::move(read);
  return Refusal(
      Reason::kNonCanonical,
      "public_key is not canonical: a coefficient is not below 3329");
}

absl::Status MlKemScheme::DeriveOne(ByteView private_key,
                                    Response& response) const {
  ISOKEX_ASSIGN(const MlKemKey pair, ReadPrivateKey(private_key));
  response.public_key.resize(parameters_.public_key_bytes);
  return pair.WritePublicKey(response.public_key);
}

absl::Status MlKemScheme::EncapsulateOne(ByteView public_key,
                                         ByteView randomness,
                                         Response& response) const {
  ISOKEX_ASSIGN(const MlKemKey key, ReadPublicKey(public_key));
  response.ciphertext.resize(parameters_.ciphertext_bytes);
  response.shared_secret.resize(kSecretBytes);
  return key.Encapsulate(randomness, response.ciphertext,
                         response.shared_secret);
}

absl::Status MlKemScheme::DecapsulateOne(ByteView private_key,
                                         ByteView ciphertext,
                                         Response& response) const {
  ISOKEX_ASSIGN(const MlKemKey pair, ReadPrivateKey(private_key));
  response.shared_secret.resize(kSecretBytes);
  return pair.Decapsulate(ciphertext, response.shared_secret);
}

void MlKemScheme::GenerateKeyPair(const Pass& pass) const {
  pass.ForEach([&](const PassCall& call) {
    call.response.private_key.resize(kSeedBytes);
    ISOKEX_TRY(pass.resources().random.Fill(call.response.private_key));
    return DeriveOne(call.response.private_key, call.response);
  });
}

void MlKemScheme::DerivePublicKey(const Pass& pass) const {
  pass.ForEach([&](const PassCall& call) {
    return DeriveOne(call.request.private_key, call.response);
  });
}

void MlKemScheme::ValidatePublicKey(const Pass& pass) const {
  pass.ForEach([&](const PassCall& call) {
    return ReadPublicKey(call.request.public_key).status();
  });
}

void MlKemScheme::Encapsulate(const Pass& pass) const {
  pass.ForEach([&](const PassCall& call) {
    SecretBytes randomness(kSecretBytes);
    ISOKEX_TRY(pass.resources().random.Fill(randomness));
    return EncapsulateOne(call.request.public_key, randomness, call.response);
  });
}

void MlKemScheme::Decapsulate(const Pass& pass) const {
  pass.ForEach([&](const PassCall& call) {
    return DecapsulateOne(call.request.private_key, call.request.ciphertext,
                          call.response);
  });
}

void MlKemScheme::Encrypt(const Pass& pass) const {
  HpkeEncrypt(*this, AsHpkeKem(parameters_), pass);
}

void MlKemScheme::Decrypt(const Pass& pass) const {
  HpkeDecrypt(*this, AsHpkeKem(parameters_), pass);
}

}  // namespace isokex
