// This is the generator behind NIST's known-answer files: AES-256 CTR_DRBG
// without a derivation function (SP 800-90A). It is for reproducing them, never
// for keys.

#ifndef ISOKEX_CORE_KAT_NIST_DRBG_H_
#define ISOKEX_CORE_KAT_NIST_DRBG_H_

#include <array>
#include <cstdint>

#include "absl/status/status.h"
#include "core/base/bytes.h"
#include "core/base/random.h"

namespace isokex {

class NistDrbg final : public RandomSource {
 public:
  static constexpr size_t kSeedBytes = 48;

  // The seed must have kSeedBytes bytes.
  explicit NistDrbg(ByteView seed);

  absl::Status Fill(MutableByteView out) override;

 private:
  // This holds the key, and then the counter.
  std::array<uint8_t, kSeedBytes> state_{};
  // This is mixed in before the first draw.
  Bytes seed_;
};

}  // namespace isokex

#endif  // ISOKEX_CORE_KAT_NIST_DRBG_H_
