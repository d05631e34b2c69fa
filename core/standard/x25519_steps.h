// This file has the steps that X25519 and X-Wing share: the checks of a point,
// and the secrets of a whole pass, in lanes where that is faster.

#ifndef ISOKEX_CORE_STANDARD_X25519_STEPS_H_
#define ISOKEX_CORE_STANDARD_X25519_STEPS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "core/base/bytes.h"
#include "core/base/wiped_array.h"
#include "core/primitives/x25519.h"
#include "core/scheme/pass.h"

namespace isokex {

// This is a private key, a point or a secret.
using X25519Value = std::array<uint8_t, kX25519Bytes>;

// Fails with NON_CANONICAL unless the 32 bytes are a number below 2^255 - 19.
// An exchange takes the others too. But a KEM hashes the key as it is written,
// so its owner could open no message to another spelling.
absl::Status RequireCanonicalX25519(std::string_view field, ByteView point);
// Fails with WRONG_POINT_ORDER for a point that makes every secret zero. The
// point must be public.
absl::Status RefuseSmallOrderX25519Vartime(std::string_view field,
                                           ByteView point);

// Returns X25519(private key, point) for each pair, or for each call.
WipedArray<X25519Value> X25519Secrets(const Resources& resources,
                                      const WipedArray<ByteView>& private_keys,
                                      const WipedArray<ByteView>& points);
PerCall<X25519Value> X25519Secrets(const Pass& pass,
                                   const PerCall<ByteView>& private_keys,
                                   const PerCall<ByteView>& points);

}  // namespace isokex

#endif  // ISOKEX_CORE_STANDARD_X25519_STEPS_H_
