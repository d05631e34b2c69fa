#include "tests/core/support/emulated_instructions.h"

#include <cstdint>

#include "core/base/secret.h"
#include "core/base/words.h"

namespace isokex {
namespace {

using Vector = EmulatedInstructions::Vector;

template <class Word>
Vector EachLane(Word word) {
  Vector out;
#pragma unroll
  for (int i = 0; i < 8; ++i) out[i] = word(i);
  return out;
}

constexpr uint64_t kLow32 = 0xffffffff;
constexpr uint64_t kLow52 = (uint64_t{1} << 52) - 1;

}  // namespace

Vector EmulatedInstructions::Splat(uint64_t word) {
  return EachLane([&](int) { return word; });
}
Vector EmulatedInstructions::Add(const Vector& a, const Vector& b) {
  return a + b;
}
Vector EmulatedInstructions::Sub(const Vector& a, const Vector& b) {
  return a - b;
}
Vector EmulatedInstructions::And(const Vector& a, const Vector& b) {
  return a & b;
}
Vector EmulatedInstructions::Or(const Vector& a, const Vector& b) {
  return a | b;
}
Vector EmulatedInstructions::LaneMask(uint64_t lanes) {
  return EachLane([&](int i) { return 0 - (lanes >> i & 1); });
}
Vector EmulatedInstructions::ShiftRightSigned(const Vector& a, unsigned bits) {
  return EachLane([&](int i) { return static_cast<int64_t>(a[i]) >> bits; });
}
Vector EmulatedInstructions::Blend(uint64_t lanes, const Vector& if_set,
                                   const Vector& if_clear) {
  return EachLane([&](int i) {
    return if_clear[i] ^ ((if_clear[i] ^ if_set[i]) & WordMask(lanes >> i & 1));
  });
}
Vector EmulatedInstructions::Load(const uint64_t* words, int count) {
  return EachLane([&](int i) { return i < count ? words[i] : 0; });
}

void EmulatedInstructions::Store(uint64_t* words, const Vector& a) {
  for (int i = 0; i < 8; ++i) words[i] = a[i];
}

Vector EmulatedInstructions::SplatPair(const uint64_t* words) {
  return EachLane([&](int i) { return words[i % 2]; });
}

Vector EmulatedInstructions::ShiftLeft(const Vector& a, unsigned bits) {
  return a << bits;
}

Vector EmulatedInstructions::Permute(const Vector& a, const Vector& indices,
                                     const Vector& b) {
  return EachLane(
      [&](int i) { return (indices[i] & 8 ? b : a)[indices[i] % 8]; });
}

Vector EmulatedInstructions::MulAdd32(const Vector& sum, const Vector& a,
                                      const Vector& b) {
  return sum + (a & kLow32) * (b & kLow32);
}
Vector EmulatedInstructions::MulAddLow52(const Vector& sum, const Vector& a,
                                         const Vector& b) {
  return sum + (a * b & kLow52);
}
Vector EmulatedInstructions::MulAddHigh52(const Vector& sum, const Vector& a,
                                          const Vector& b) {
  return EachLane([&](int i) {
    return sum[i] + static_cast<uint64_t>(
                        DoubleWord{a[i] & kLow52} * (b[i] & kLow52) >> 52);
  });
}

}  // namespace isokex
