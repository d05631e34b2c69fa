#include "core/primitives/x25519.h"

#include <openssl/curve25519.h>

namespace isokex {

void WriteX25519PublicKey(ByteView private_key, MutableByteView public_key) {
  X25519_public_from_private(public_key.data(), private_key.data());
}

void WriteX25519Secret(ByteView private_key, ByteView point,
                       MutableByteView secret) {
  // Its result only says whether the secret that it wrote is zero.
  X25519(secret.data(), private_key.data(), point.data());
}

}  // namespace isokex
