// This file wraps AWS-LC's X25519 (RFC 7748).

#ifndef ISOKEX_CORE_PRIMITIVES_X25519_H_
#define ISOKEX_CORE_PRIMITIVES_X25519_H_

#include <cstddef>

#include "core/base/bytes.h"

namespace isokex {

// Private keys, public keys and secrets all have this size.
inline constexpr size_t kX25519Bytes = 32;

void WriteX25519PublicKey(ByteView private_key, MutableByteView public_key);
// The secret is zero exactly for a point of low order, whatever the private
// key.
void WriteX25519Secret(ByteView private_key, ByteView point,
                       MutableByteView secret);

}  // namespace isokex

#endif  // ISOKEX_CORE_PRIMITIVES_X25519_H_
