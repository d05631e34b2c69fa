// This file wraps OpenSSL's X25519 (RFC 7748).

#ifndef ISOKEX_CORE_PRIMITIVES_X25519_H_
#define ISOKEX_CORE_PRIMITIVES_X25519_H_

#include <cstddef>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/base/bytes.h"
#include "core/primitives/key_handle.h"

namespace isokex {

class X25519PrivateKey {
 public:
  // Private keys, public keys and secrets all have this size.
  static constexpr size_t kBytes = 32;

  enum class Peer { kSound, kOfLowOrder };

  static absl::StatusOr<X25519PrivateKey> FromBytes(ByteView bytes);

  absl::Status WritePublicKey(MutableByteView out) const;
  // The secret is zero exactly for a point of low order, whatever the private
  // key.
  absl::StatusOr<Peer> Agree(ByteView public_key, MutableByteView secret) const;

 private:
  explicit X25519PrivateKey(openssl::KeyHandle key) : key_(std::move(key)) {}

  openssl::KeyHandle key_;
};

}  // namespace isokex

#endif  // ISOKEX_CORE_PRIMITIVES_X25519_H_
