// This file encrypts one message with HPKE (RFC 9180) in base mode, over any
// KEM. A library's own HPKE could not compute in passes.

#ifndef ISOKEX_CORE_STANDARD_HPKE_H_
#define ISOKEX_CORE_STANDARD_HPKE_H_

#include <cstddef>
#include <cstdint>

#include "absl/status/status.h"
#include "core/scheme/pass.h"
#include "core/scheme/scheme.h"

namespace isokex {

// HPKE must know this of a KEM.
struct HpkeKem {
  uint16_t id;  // IANA's registry gives this number.
  size_t enc_bytes;
};

// These answer the calls of MessageEncryption.
void HpkeEncrypt(const KeyEncapsulation& scheme, const HpkeKem& kem,
                 const Pass& pass);
void HpkeDecrypt(const KeyEncapsulation& scheme, const HpkeKem& kem,
                 const Pass& pass);

// Computes ExtractAndExpand, by which DHKEM turns a Diffie-Hellman value into a
// secret.
absl::Status DhkemSecret(const HpkeKem& kem, ByteView dh, ByteView enc,
                         ByteView recipient_key, MutableByteView secret);

}  // namespace isokex

#endif  // ISOKEX_CORE_STANDARD_HPKE_H_
