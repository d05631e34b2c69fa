#include "core/primitives/ml_kem.h"

#include <openssl/proverr.h>

#include "core/base/status_macros.h"
#include "core/primitives/openssl.h"

namespace isokex {

absl::StatusOr<MlKemKey> MlKemKey::FromSeed(const MlKemParameters& parameters,
                                            ByteView seed) {
  const openssl::Owned<EVP_PKEY_CTX> context(
      EVP_PKEY_CTX_new_from_name(nullptr, parameters.name, nullptr));
  const OSSL_PARAM settings[] = {openssl::Octets("seed", seed),
                                 OSSL_PARAM_construct_end()};
  EVP_PKEY* generated = nullptr;
  ISOKEX_TRY(openssl::Require(
      context && EVP_PKEY_keygen_init(context.get()) == 1 &&
          EVP_PKEY_CTX_set_params(context.get(), settings) == 1 &&
          EVP_PKEY_generate(context.get(), &generated) == 1,
      "make an ML-KEM key"));
  return MlKemKey(openssl::KeyHandle(generated));
}

absl::StatusOr<std::optional<MlKemKey>> MlKemKey::FromPublicKey(
    const MlKemParameters& parameters, ByteView public_key) {
  openssl::TakeErrorReason();
  if (auto key = openssl::ImportPublicKey(parameters.name, public_key))
    return MlKemKey(std::move(key));
  ISOKEX_TRY(openssl::Require(openssl::TakeErrorReason() == PROV_R_INVALID_KEY,
                              "read an ML-KEM key"));
  return std::nullopt;
}

absl::StatusOr<std::optional<MlKemKey>> MlKemKey::FromExpandedKey(
    const MlKemParameters& parameters, ByteView expanded_key) {
  openssl::TakeErrorReason();
  // OpenSSL checks the hash and the coefficients, and tries the pair out.
  if (openssl::KeyHandle key{EVP_PKEY_new_raw_private_key_ex(
          nullptr, parameters.name, nullptr, expanded_key.data(),
          expanded_key.size())}) {
    return MlKemKey(std::move(key));
  }
  ISOKEX_TRY(openssl::Require(openssl::TakeErrorReason() == PROV_R_INVALID_KEY,
                              "read an ML-KEM key"));
  return std::nullopt;
}

absl::Status MlKemKey::WriteExpandedKey(MutableByteView out) const {
  size_t size = out.size();
  return openssl::Require(
      EVP_PKEY_get_raw_private_key(key_.get(), out.data(), &size) == 1,
      "write an ML-KEM key");
}

absl::Status MlKemKey::WritePublicKey(MutableByteView out) const {
  return openssl::ExportPublicKey(key_, out);
}

absl::Status MlKemKey::Encapsulate(ByteView randomness,
                                   MutableByteView ciphertext,
                                   MutableByteView secret) const {
  const auto context = openssl::ContextOf(key_);
  const OSSL_PARAM settings[] = {openssl::Octets("ikme", randomness),
                                 OSSL_PARAM_construct_end()};
  size_t ciphertext_size = ciphertext.size(), secret_size = secret.size();
  return openssl::Require(
      context && EVP_PKEY_encapsulate_init(context.get(), settings) == 1 &&
          EVP_PKEY_encapsulate(context.get(), ciphertext.data(),
                               &ciphertext_size, secret.data(),
                               &secret_size) == 1,
      "encapsulate with ML-KEM");
}

absl::Status MlKemKey::Decapsulate(ByteView ciphertext,
                                   MutableByteView secret) const {
  const auto context = openssl::ContextOf(key_);
  size_t size = secret.size();
  return openssl::Require(
      context && EVP_PKEY_decapsulate_init(context.get(), nullptr) == 1 &&
          EVP_PKEY_decapsulate(context.get(), secret.data(), &size,
                               ciphertext.data(), ciphertext.size()) == 1,
      "decapsulate with ML-KEM");
}

}  // namespace isokex
