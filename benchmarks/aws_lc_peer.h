// This file does a request's work by calling AWS-LC directly, with no checks,
// wiping or allocation beyond the library's own.

#ifndef ISOKEX_BENCHMARKS_AWS_LC_PEER_H_
#define ISOKEX_BENCHMARKS_AWS_LC_PEER_H_

#include "core/suite.h"

namespace isokex {

// Takes GenerateKeyPair, Encapsulate, Decapsulate or ComputeSharedSecret of
// X-Wing, ML-KEM or X25519. Returns the secret, which lasts until the next
// call, and which means nothing after GenerateKeyPair.
ByteView RunOnAwsLc(const Request& request);

}  // namespace isokex

#endif  // ISOKEX_BENCHMARKS_AWS_LC_PEER_H_
