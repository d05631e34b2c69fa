#include "core/standard/ml_kem_scheme.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "core/primitives/hash.h"
#include "core/standard/hpke.h"
#include "core/standard/kem_self_test.h"

namespace isokex {
namespace {

constexpr size_t kSeedBytes = MlKemKey::kSeedBytes;
constexpr size_t kSecretBytes = MlKemKey::kSecretBytes;
constexpr size_t kHashBytes = 32;

// The two sizes differ in these, besides their lengths.
struct Strength {
  uint16_t hpke_id;
  Steps micros;
  // This is the start of the secret that KemKnownAnswer gets.
  std::string_view known_secret;
};

Strength StrengthOf(const MlKemParameters& parameters) {
  if (&parameters == &kMlKem768)
    return {0x0041,
            {.generate = 20, .validate = 5, .agree = 15},
            "9cddd089ffe70e3996e76f7c8d06746d"};
  return {0x0042,
          {.generate = 25, .validate = 5, .agree = 25},
          "0ad8d1ea1b8dd788979b4379581218df"};
}

HpkeKem AsHpkeKem(const MlKemParameters& parameters) {
  return {StrengthOf(parameters).hpke_id, parameters.ciphertext_bytes};
}

// Takes the verdict of FIPS 203, section 7.2.
absl::Status RequireSoundPublicKey(const absl::StatusOr<bool>& is_sound) {
  if (is_sound.value_or(true)) return is_sound.status();
  return Refusal(
      Reason::kNonCanonical,
      "public_key is not canonical: a coefficient is not below 3329");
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
  return KemKnownAnswer(parameters_.name, *this,
                        StrengthOf(parameters_).known_secret);
}

LanePlan MlKemScheme::PlanLanes(Backend /*backend*/) const {
  return kPassesThatShareKeys;
}

size_t MlKemScheme::StackBytes(const Resources& /*resources*/) const {
  return parameters_.stack_bytes;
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
  ABSL_RETURN_IF_ERROR(Sha3({tail.first(public_bytes)}, hash));
  if (std::ranges::equal(hash, tail.subspan(public_bytes, kHashBytes)))
    return absl::OkStatus();
  return Refusal(Reason::kBadPrivateKey,
                 "private_key is damaged: its hash is not that of the public "
                 "key in it");
}

absl::StatusOr<SecretBytes> MlKemScheme::CanonicalPrivateKey(
    ByteView key) const {
  if (key.size() != kSeedBytes) return SecretBytes(key.begin(), key.end());
  ABSL_ASSIGN_OR_RETURN(const MlKemKey pair, ReadPrivateKey(key));
  SecretBytes expanded(parameters_.expanded_key_bytes);
  ABSL_RETURN_IF_ERROR(pair.WriteExpandedKey(expanded));
  return expanded;
}

absl::StatusOr<MlKemKey> MlKemScheme::ReadPrivateKey(ByteView key) const {
  if (key.size() == kSeedBytes) return MlKemKey::FromSeed(parameters_, key);
  ABSL_ASSIGN_OR_RETURN(std::optional<MlKemKey> pair,
                        MlKemKey::FromExpandedKey(parameters_, key));
  if (pair) return *std::move(pair);
  return Refusal(Reason::kBadPrivateKey,
                 "private_key holds a public key that does not match its "
                 "secret, or a coefficient that is not below 3329");
}

PerCall<SharedKey<MlKemKey>> MlKemScheme::ReadPrivateKeys(
    const Pass& pass) const {
  return ExpandPrivateKeys<MlKemKey>(
      pass, [this](ByteView key) { return ReadPrivateKey(key); });
}

absl::Status MlKemScheme::WritePublicKey(const MlKemKey& pair,
                                         Response& response) const {
  response.public_key.resize(parameters_.public_key_bytes);
  return pair.WritePublicKey(response.public_key);
}

void MlKemScheme::GenerateKeyPair(const Pass& pass) const {
  pass.ForEach([&](const PassCall& call) -> absl::Status {
    call.response.private_key.resize(kSeedBytes);
    ABSL_RETURN_IF_ERROR(
        pass.resources().random.Fill(call.response.private_key));
    ABSL_ASSIGN_OR_RETURN(const MlKemKey pair,
                          ReadPrivateKey(call.response.private_key));
    return WritePublicKey(pair, call.response);
  });
}

void MlKemScheme::DerivePublicKey(const Pass& pass) const {
  pass.ForEach(
      [&](const PassCall& call, const SharedKey<MlKemKey>& pair) {
        return WritePublicKey(*pair, call.response);
      },
      ReadPrivateKeys(pass));
}

void MlKemScheme::ValidatePublicKey(const Pass& pass) const {
  pass.ForEach([&](const PassCall& call) {
    return RequireSoundPublicKey(
        MlKemKey::IsPublicKey(parameters_, call.request.public_key));
  });
}

void MlKemScheme::Encapsulate(const Pass& pass) const {
  pass.ForEach([&](const PassCall& call) -> absl::Status {
    std::array<uint8_t, kSecretBytes> randomness;
    ABSL_RETURN_IF_ERROR(pass.resources().random.Fill(randomness));
    call.response.ciphertext.resize(parameters_.ciphertext_bytes);
    call.response.shared_secret.resize(kSecretBytes);
    return RequireSoundPublicKey(MlKemKey::Encapsulate(
        parameters_, call.request.public_key, randomness,
        call.response.ciphertext, call.response.shared_secret));
  });
}

void MlKemScheme::Decapsulate(const Pass& pass) const {
  pass.ForEach(
      [](const PassCall& call, const SharedKey<MlKemKey>& pair) {
        call.response.shared_secret.resize(kSecretBytes);
        return pair->Decapsulate(call.request.ciphertext,
                                 call.response.shared_secret);
      },
      ReadPrivateKeys(pass));
}

void MlKemScheme::Encrypt(const Pass& pass) const {
  HpkeEncrypt(*this, AsHpkeKem(parameters_), pass);
}

void MlKemScheme::Decrypt(const Pass& pass) const {
  HpkeDecrypt(*this, AsHpkeKem(parameters_), pass);
}

}  // namespace isokex
