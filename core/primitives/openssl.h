// This file has what the wrappers in this folder share. No other part of the
// core includes OpenSSL.

#ifndef ISOKEX_CORE_PRIMITIVES_OPENSSL_H_
#define ISOKEX_CORE_PRIMITIVES_OPENSSL_H_

#include <openssl/evp.h>
#include <openssl/kdf.h>
#include <openssl/params.h>

#include <memory>
#include <string_view>

#include "absl/status/status.h"
#include "core/base/bytes.h"
#include "core/primitives/key_handle.h"

namespace isokex::openssl {

struct Free {
  void operator()(EVP_CIPHER_CTX* state) const { EVP_CIPHER_CTX_free(state); }
  void operator()(EVP_KDF_CTX* state) const { EVP_KDF_CTX_free(state); }
  void operator()(EVP_MD_CTX* state) const { EVP_MD_CTX_free(state); }
  void operator()(EVP_PKEY_CTX* state) const { EVP_PKEY_CTX_free(state); }
};
template <class T>
using Owned = std::unique_ptr<T, Free>;

// Fails with INTERNAL, "OpenSSL failed to ...", unless `ok`.
absl::Status Require(bool ok, std::string_view action);

// Empties this thread's queue of errors, which gRPC's TLS reads too. Returns
// the reason of the first, which tells a bad key from a fault of OpenSSL's own.
int TakeErrorReason();

// Makes a parameter of a value that OpenSSL only reads.
OSSL_PARAM Octets(const char* name, ByteView value);

Owned<EVP_PKEY_CTX> ContextOf(const KeyHandle& key);
// Returns null if OpenSSL refuses the bytes.
KeyHandle ImportPublicKey(const char* algorithm, ByteView bytes);
absl::Status ExportPublicKey(const KeyHandle& key, MutableByteView out);

}  // namespace isokex::openssl

#endif  // ISOKEX_CORE_PRIMITIVES_OPENSSL_H_
