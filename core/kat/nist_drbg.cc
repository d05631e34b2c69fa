#include "core/kat/nist_drbg.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "absl/status/status.h"
#include "absl/status/status_macros.h"
#include "core/base/bytes.h"
#include "core/primitives/aes_ctr.h"

namespace isokex {
namespace {

// Writes the key stream that follows the state's counter, then makes the next
// three blocks the new state.
absl::Status Generate(std::array<uint8_t, NistDrbg::kSeedBytes>& state,
                      MutableByteView out) {
  constexpr size_t kBlock = 16;
  const size_t blocks = (out.size() + kBlock - 1) / kBlock;
  Bytes stream((1 + blocks) * kBlock + state.size());
  ABSL_RETURN_IF_ERROR(Aes256CtrStream(ByteView(state).first(2 * kBlock),
                                       ByteView(state).last(kBlock), stream));
  std::ranges::copy(ByteView(stream).subspan(kBlock, out.size()), out.begin());
  std::ranges::copy(ByteView(stream).last(state.size()), state.begin());
  return absl::OkStatus();
}

}  // namespace

NistDrbg::NistDrbg(ByteView seed) : seed_(seed.begin(), seed.end()) {}

absl::Status NistDrbg::Fill(MutableByteView out) {
  if (!seed_.empty()) {
    if (seed_.size() != kSeedBytes)
      return absl::InvalidArgumentError("a NIST seed has 48 bytes");
    ABSL_RETURN_IF_ERROR(Generate(state_, {}));
    for (size_t i = 0; i < kSeedBytes; ++i) state_[i] ^= seed_[i];
    seed_.clear();
  }
  return Generate(state_, out);
}

}  // namespace isokex
