#include "core/base/secret.h"

#include <cstddef>
#include <cstdint>

#include "core/base/bytes.h"

namespace isokex {

[[gnu::weak]] void MarkSecret(ByteView /*bytes*/) {}
[[gnu::weak]] void MarkPublic(ByteView /*bytes*/) {}

uint64_t EqualBit(ByteView a, ByteView b) {
  uint8_t difference = 0;
  for (size_t i = 0; i < a.size(); ++i) difference |= a[i] ^ b[i];
  return IsZeroBit(difference);
}

void CopyIf(uint64_t bit, ByteView source, MutableByteView target) {
  const uint64_t mask = WordMask(bit);
  for (size_t i = 0; i < target.size(); ++i) {
    target[i] ^= (target[i] ^ source[i]) & mask;
  }
}

}  // namespace isokex
