// This file gets the key stream of AES-256 in counter mode, from AWS-LC.

#ifndef ISOKEX_CORE_PRIMITIVES_AES_CTR_H_
#define ISOKEX_CORE_PRIMITIVES_AES_CTR_H_

#include "absl/status/status.h"
#include "core/base/bytes.h"

namespace isokex {

// The key has 32 bytes, and the first counter block 16.
absl::Status Aes256CtrStream(ByteView key, ByteView counter,
                             MutableByteView out);

}  // namespace isokex

#endif  // ISOKEX_CORE_PRIMITIVES_AES_CTR_H_
