// This file has tools for computing on secrets without a branch or an address
// that depends on them, and the marks by which the constant-time tests follow
// secrets.

#ifndef ISOKEX_CORE_BASE_SECRET_H_
#define ISOKEX_CORE_BASE_SECRET_H_

#include <cstddef>
#include <cstdint>

#include "core/base/bytes.h"

namespace isokex {

// These do nothing, except in the constant-time test, whose own definitions
// tell Valgrind or MSan which bytes no branch or address may depend on.
void MarkSecret(ByteView bytes);
void MarkPublic(ByteView bytes);

// Marks a value that was computed from a secret as safe to reveal. Each call
// says why.
template <class T>
T Declassify(T value) {
  MarkPublic({reinterpret_cast<const uint8_t*>(&value), sizeof value});
  return value;
}

// Returns all ones for a bit of 1, and zero for 0. The compiler is not told
// that there are only two results, or it might branch.
inline uint64_t WordMask(uint64_t bit) {
  uint64_t mask = 0 - bit;
#if !__has_feature(memory_sanitizer)  // MSan stops at any assembly.
  __asm__("" : "+r"(mask));
#endif
  return mask;
}

// Returns 1 if the word is zero, and 0 if not.
constexpr uint64_t IsZeroBit(uint64_t word) {
  return (~word & (word - 1)) >> 63;
}

// Returns 1 if two strings of one length are equal, and 0 if not.
uint64_t EqualBit(ByteView a, ByteView b);

// Copies `source` over `target` if the bit is 1.
void CopyIf(uint64_t bit, ByteView source, MutableByteView target);

}  // namespace isokex

#endif  // ISOKEX_CORE_BASE_SECRET_H_
