#include "core/primitives/hkdf.h"

#include <openssl/core_names.h>

#include "core/primitives/openssl.h"

namespace isokex {
namespace {

absl::Status RunHkdf(int mode, ByteView secret, ByteView salt, ByteView info,
                     MutableByteView out) {
  static EVP_KDF* const hkdf = EVP_KDF_fetch(nullptr, "HKDF", nullptr);
  const openssl::Owned<EVP_KDF_CTX> state(EVP_KDF_CTX_new(hkdf));
  char digest[] = "SHA256";
  const OSSL_PARAM settings[] = {
      OSSL_PARAM_construct_utf8_string(OSSL_KDF_PARAM_DIGEST, digest, 0),
      OSSL_PARAM_construct_int(OSSL_KDF_PARAM_MODE, &mode),
      openssl::Octets(OSSL_KDF_PARAM_KEY, secret),
      openssl::Octets(OSSL_KDF_PARAM_SALT, salt),
      openssl::Octets(OSSL_KDF_PARAM_INFO, info),
      OSSL_PARAM_construct_end()};
  return openssl::Require(state && EVP_KDF_derive(state.get(), out.data(),
                                                  out.size(), settings) == 1,
                          "run HKDF-SHA256");
}

}  // namespace

absl::Status HkdfSha256(ByteView secret, ByteView salt, ByteView info,
                        MutableByteView out) {
  return RunHkdf(EVP_KDF_HKDF_MODE_EXTRACT_AND_EXPAND, secret, salt, info, out);
}

absl::Status HkdfSha256Extract(ByteView secret, ByteView salt,
                               MutableByteView out) {
  return RunHkdf(EVP_KDF_HKDF_MODE_EXTRACT_ONLY, secret, salt, {}, out);
}

}  // namespace isokex
