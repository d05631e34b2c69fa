#include "core/primitives/x25519.h"

#include <openssl/proverr.h>

#include <algorithm>

#include "core/base/status_macros.h"
#include "core/primitives/openssl.h"

namespace isokex {

absl::StatusOr<X25519PrivateKey> X25519PrivateKey::FromBytes(ByteView bytes) {
  openssl::KeyHandle key(EVP_PKEY_new_raw_private_key_ex(
      nullptr, "X25519", nullptr, bytes.data(), bytes.size()));
  ISOKEX_TRY(openssl::Require(key != nullptr, "read an X25519 key"));
  return X25519PrivateKey(std::move(key));
}

absl::Status X25519PrivateKey::WritePublicKey(MutableByteView out) const {
  return openssl::ExportPublicKey(key_, out);
}

absl::StatusOr<X25519PrivateKey::Peer> X25519PrivateKey::Agree(
    ByteView public_key, MutableByteView secret) const {
  const auto point = openssl::ImportPublicKey("X25519", public_key);
  const auto context = openssl::ContextOf(key_);
  ISOKEX_TRY(openssl::Require(
      point && context && EVP_PKEY_derive_init(context.get()) == 1 &&
          EVP_PKEY_derive_set_peer_ex(context.get(), point.get(),
                                      /*validate_peer=*/0) == 1,
      "start X25519"));
  size_t size = secret.size();
  openssl::TakeErrorReason();
  if (EVP_PKEY_derive(context.get(), secret.data(), &size) == 1)
    return Peer::kSound;
  // OpenSSL refuses to return a secret of zero.
  ISOKEX_TRY(openssl::Require(
      openssl::TakeErrorReason() == PROV_R_FAILED_DURING_DERIVATION,
      "run X25519"));
  std::ranges::fill(secret, 0);
  return Peer::kOfLowOrder;
}

}  // namespace isokex
