#include "core/primitives/hkdf.h"

#include <openssl/core_names.h>

#include "core/primitives/openssl.h"

namespace isokex {

absl::Status HkdfSha256(ByteView secret, ByteView salt, ByteView info,
                        MutableByteView out) {
  static EVP_KDF* const hkdf = EVP_KDF_fetch(nullptr, "HKDF", nullptr);
  const openssl::Owned<EVP_KDF_CTX> state(EVP_KDF_CTX_new(hkdf));
  char digest[] = "SHA256";
  const OSSL_PARAM settings[] = {
      OSSL_PARAM_construct_utf8_string(OSSL_KDF_PARAM_DIGEST, digest, 0),
      openssl::Octets(OSSL_KDF_PARAM_KEY, secret),
      openssl::Octets(OSSL_KDF_PARAM_SALT, salt),
      openssl::Octets(OSSL_KDF_PARAM_INFO, info), OSSL_PARAM_construct_end()};
  return openssl::Require(state && EVP_KDF_derive(state.get(), out.data(),
                                                  out.size(), settings) == 1,
                          "run HKDF-SHA256");
}

}  // namespace isokex
