// This file defines where keys and messages get their randomness.

#ifndef ISOKEX_CORE_BASE_RANDOM_H_
#define ISOKEX_CORE_BASE_RANDOM_H_

#include "absl/status/status.h"
#include "core/base/bytes.h"

namespace isokex {

// SIKE draws in the order of NIST's known-answer files, so a source that is
// their DRBG reproduces them. The points that validation tries always come from
// SystemRandom.
class RandomSource {
 public:
  virtual ~RandomSource() = default;
  virtual absl::Status Fill(MutableByteView out) = 0;
};

// Returns AWS-LC's generator, which is thread-safe.
RandomSource& SystemRandom();

}  // namespace isokex

#endif  // ISOKEX_CORE_BASE_RANDOM_H_
