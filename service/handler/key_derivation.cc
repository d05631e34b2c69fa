#include "service/handler/key_derivation.h"

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/kdf.h>
#include <openssl/params.h>

#include <memory>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

namespace isokex {
namespace {

OSSL_PARAM Octets(const char* name, std::string_view bytes) {
  // OpenSSL only reads it.
  return OSSL_PARAM_construct_octet_string(
      name, const_cast<char*>(bytes.data()), bytes.size());
}

}  // namespace

absl::StatusOr<KeyDerivation> KeyDerivation::Create(size_t length,
                                                    std::string_view salt,
                                                    std::string_view info) {
  for (const auto& [field, size] :
       {std::pair("derive.length asks for ", length),
        std::pair("derive.salt has ", salt.size()),
        std::pair("derive.info has ", info.size())}) {
    if (size > kMaxBytes) {
      return Refusal(
          Reason::kBadField,
          absl::StrCat(field, size, " bytes; the most is ", kMaxBytes));
    }
  }
  return KeyDerivation(length == 0 ? kDefaultLength : length, salt, info);
}

absl::StatusOr<SecretBytes> KeyDerivation::Derive(ByteView secret) const {
  static EVP_KDF* const hkdf = EVP_KDF_fetch(nullptr, "HKDF", nullptr);
  const std::unique_ptr<EVP_KDF_CTX, decltype(&EVP_KDF_CTX_free)> state(
      EVP_KDF_CTX_new(hkdf), EVP_KDF_CTX_free);
  char digest[] = "SHA256";
  const OSSL_PARAM parameters[] = {
      OSSL_PARAM_construct_utf8_string(OSSL_KDF_PARAM_DIGEST, digest, 0),
      Octets(OSSL_KDF_PARAM_KEY, AsString(secret)),
      Octets(OSSL_KDF_PARAM_SALT, salt_), Octets(OSSL_KDF_PARAM_INFO, info_),
      OSSL_PARAM_construct_end()};
  SecretBytes key(length_);
  if (state == nullptr ||
      EVP_KDF_derive(state.get(), key.data(), key.size(), parameters) != 1) {
    ERR_clear_error();
    return absl::InternalError("OpenSSL could not run HKDF-SHA256");
  }
  return key;
}

}  // namespace isokex
