#include "core/primitives/ml_kem.h"

#include <openssl/evp.h>
#include <openssl/experimental/kem_deterministic_api.h>

#include "absl/status/status_macros.h"
#include "core/primitives/library_status.h"

namespace isokex {
namespace {

int NidOf(const MlKemParameters& parameters) {
  return parameters.public_key_bytes == kMlKem768.public_key_bytes
             ? NID_MLKEM768
             : NID_MLKEM1024;
}

EVP_PKEY* AsKey(void* key) { return static_cast<EVP_PKEY*>(key); }

bssl::UniquePtr<EVP_PKEY_CTX> ContextOf(void* key) {
  return bssl::UniquePtr<EVP_PKEY_CTX>(EVP_PKEY_CTX_new(AsKey(key), nullptr));
}

bssl::UniquePtr<EVP_PKEY_CTX> ContextOfPublicKey(
    const MlKemParameters& parameters, ByteView public_key) {
  const bssl::UniquePtr<EVP_PKEY> key(EVP_PKEY_kem_new_raw_public_key(
      NidOf(parameters), public_key.data(), public_key.size()));
  return ContextOf(key.get());
}

// Takes the result of a check. It fails unless the check has judged the key.
absl::StatusOr<bool> VerdictOf(int result) {
  if (result == 1) return true;
  const int reason = aws_lc::TakeErrorReason();
  ABSL_RETURN_IF_ERROR(aws_lc::Require(
      reason == EVP_R_INVALID_PUBLIC_KEY ||
          reason == EVP_R_INVALID_PRIVATE_KEY || reason == EVP_R_KEM_PCT_FAILED,
      "read an ML-KEM key"));
  return false;
}

}  // namespace

void MlKemKey::Free::operator()(void* key) const { EVP_PKEY_free(AsKey(key)); }

absl::StatusOr<MlKemKey> MlKemKey::FromSeed(const MlKemParameters& parameters,
                                            ByteView seed) {
  const bssl::UniquePtr<EVP_PKEY_CTX> context(
      EVP_PKEY_CTX_new_id(EVP_PKEY_KEM, nullptr));
  EVP_PKEY* generated = nullptr;
  size_t seed_size = seed.size();
  ABSL_RETURN_IF_ERROR(aws_lc::Require(
      context &&
          EVP_PKEY_CTX_kem_set_params(context.get(), NidOf(parameters)) == 1 &&
          EVP_PKEY_keygen_init(context.get()) == 1 &&
          EVP_PKEY_keygen_deterministic(context.get(), &generated, seed.data(),
                                        &seed_size) == 1,
      "make an ML-KEM key"));
  return MlKemKey(generated);
}

absl::StatusOr<std::optional<MlKemKey>> MlKemKey::FromExpandedKey(
    const MlKemParameters& parameters, ByteView expanded_key) {
  // The library would take the secret's coefficients modulo 3329, which gives
  // one key many spellings. They are written as a public key's are, and the
  // library checks those in constant time.
  const size_t public_bytes = parameters.public_key_bytes;
  ABSL_ASSIGN_OR_RETURN(
      const bool is_reduced,
      IsPublicKey(parameters, expanded_key.first(public_bytes)));
  if (!is_reduced) return std::nullopt;

  // The public key's hash and the seed for rejections come after it.
  const ByteView public_key =
      expanded_key.last(public_bytes + 2 * kSecretBytes).first(public_bytes);
  MlKemKey key(EVP_PKEY_kem_new_raw_key(NidOf(parameters), public_key.data(),
                                        public_bytes, expanded_key.data(),
                                        expanded_key.size()));
  // This checks the public key and its hash, and tries the pair out.
  ABSL_ASSIGN_OR_RETURN(
      const bool is_sound,
      VerdictOf(EVP_PKEY_kem_check_key(AsKey(key.key_.get()))));
  if (!is_sound) return std::nullopt;
  return key;
}

absl::StatusOr<bool> MlKemKey::IsPublicKey(const MlKemParameters& parameters,
                                           ByteView public_key) {
  return VerdictOf(
      EVP_PKEY_public_check(ContextOfPublicKey(parameters, public_key).get()));
}

absl::StatusOr<bool> MlKemKey::Encapsulate(const MlKemParameters& parameters,
                                           ByteView public_key,
                                           ByteView randomness,
                                           MutableByteView ciphertext,
                                           MutableByteView secret) {
  const auto context = ContextOfPublicKey(parameters, public_key);
  size_t ciphertext_size = ciphertext.size(), secret_size = secret.size(),
         randomness_size = randomness.size();
  if (context &&
      EVP_PKEY_encapsulate_deterministic(
          context.get(), ciphertext.data(), &ciphertext_size, secret.data(),
          &secret_size, randomness.data(), &randomness_size) == 1) {
    return true;
  }
  // The library has checked the key, but does not say if that is what failed.
  aws_lc::TakeErrorReason();
  ABSL_ASSIGN_OR_RETURN(const bool is_sound,
                        IsPublicKey(parameters, public_key));
  ABSL_RETURN_IF_ERROR(aws_lc::Require(!is_sound, "encapsulate with ML-KEM"));
  return false;
}

absl::Status MlKemKey::WriteExpandedKey(MutableByteView out) const {
  size_t size = out.size();
  return aws_lc::Require(
      EVP_PKEY_get_raw_private_key(AsKey(key_.get()), out.data(), &size) == 1,
      "write an ML-KEM key");
}

absl::Status MlKemKey::WritePublicKey(MutableByteView out) const {
  size_t size = out.size();
  return aws_lc::Require(
      EVP_PKEY_get_raw_public_key(AsKey(key_.get()), out.data(), &size) == 1,
      "write an ML-KEM key");
}

absl::Status MlKemKey::Decapsulate(ByteView ciphertext,
                                   MutableByteView secret) const {
  const auto context = ContextOf(key_.get());
  size_t size = secret.size();
  return aws_lc::Require(
      context &&
          EVP_PKEY_decapsulate(context.get(), secret.data(), &size,
                               ciphertext.data(), ciphertext.size()) == 1,
      "decapsulate with ML-KEM");
}

}  // namespace isokex
