#include "core/primitives/hkdf.h"

#include <openssl/core_names.h>

#include "core/primitives/openssl.h"

namespace isokex {
namespace {

absl::Status RunHkdf(const HkdfHash& hash, int mode, ByteView secret,
                     ByteView salt, ByteView info, MutableByteView out) {
  static EVP_KDF* const hkdf = EVP_KDF_fetch(nullptr, "HKDF", nullptr);
  const openssl::Owned<EVP_KDF_CTX> state(EVP_KDF_CTX_new(hkdf));
  const OSSL_PARAM settings[] = {
      OSSL_PARAM_construct_utf8_string(OSSL_KDF_PARAM_DIGEST,
                                       const_cast<char*>(hash.name), 0),
      OSSL_PARAM_construct_int(OSSL_KDF_PARAM_MODE, &mode),
      openssl::Octets(OSSL_KDF_PARAM_KEY, secret),
      openssl::Octets(OSSL_KDF_PARAM_SALT, salt),
      openssl::Octets(OSSL_KDF_PARAM_INFO, info),
      OSSL_PARAM_construct_end()};
  return openssl::Require(state && EVP_KDF_derive(state.get(), out.data(),
                                                  out.size(), settings) == 1,
                          "run HKDF");
}

}  // namespace

absl::Status Hkdf(const HkdfHash& hash, ByteView secret, ByteView salt,
                  ByteView info, MutableByteView out) {
  return RunHkdf(hash, EVP_KDF_HKDF_MODE_EXTRACT_AND_EXPAND, secret, salt, info,
                 out);
}

absl::Status HkdfExtract(const HkdfHash& hash, ByteView secret, ByteView salt,
                         MutableByteView out) {
  return RunHkdf(hash, EVP_KDF_HKDF_MODE_EXTRACT_ONLY, secret, salt, {}, out);
}

}  // namespace isokex
