#include "core/primitives/openssl.h"

#include <openssl/err.h>

#include <cstddef>
#include <cstdint>

#include "absl/strings/str_cat.h"

namespace isokex::openssl {

void FreeKey::operator()(EVP_PKEY* key) const { EVP_PKEY_free(key); }

absl::Status Require(bool ok, std::string_view action) {
  if (ok) return absl::OkStatus();
  TakeErrorReason();
  return absl::InternalError(absl::StrCat("OpenSSL failed to ", action));
}

int TakeErrorReason() {
  const int reason = ERR_GET_REASON(ERR_peek_error());
  ERR_clear_error();
  return reason;
}

OSSL_PARAM Octets(const char* name, ByteView value) {
  // OpenSSL takes a null pointer for a missing value, not for an empty one.
  static uint8_t empty;
  return OSSL_PARAM_construct_octet_string(
      name, value.empty() ? &empty : const_cast<uint8_t*>(value.data()),
      value.size());
}

Owned<EVP_PKEY_CTX> ContextOf(const KeyHandle& key) {
  return Owned<EVP_PKEY_CTX>(
      EVP_PKEY_CTX_new_from_pkey(nullptr, key.get(), nullptr));
}

KeyHandle ImportPublicKey(const char* algorithm, ByteView bytes) {
  return KeyHandle(EVP_PKEY_new_raw_public_key_ex(nullptr, algorithm, nullptr,
                                                  bytes.data(), bytes.size()));
}

absl::Status ExportPublicKey(const KeyHandle& key, MutableByteView out) {
  size_t size = out.size();
  return Require(EVP_PKEY_get_raw_public_key(key.get(), out.data(), &size) == 1,
                 "write a public key");
}

}  // namespace isokex::openssl
