// This file computes with unsigned integers of a fixed number of 64-bit words,
// lowest first. All of it is constant-time in the values, unless its name says
// otherwise.

#ifndef ISOKEX_CORE_BASE_WORDS_H_
#define ISOKEX_CORE_BASE_WORDS_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "core/base/bytes.h"
#include "core/base/secret.h"

namespace isokex {

template <size_t N>
using Words = std::array<uint64_t, N>;

using DoubleWord = unsigned __int128;

// Returns the carry. `out` may be either operand, here and below.
template <size_t N>
constexpr uint64_t AddWords(Words<N>& out, const Words<N>& a,
                            const Words<N>& b) {
  unsigned long long carry = 0;
#pragma unroll
  for (size_t i = 0; i < N; ++i) {
    out[i] = __builtin_addcll(a[i], b[i], carry, &carry);
  }
  return carry;
}

// Returns the borrow.
template <size_t N>
constexpr uint64_t SubWords(Words<N>& out, const Words<N>& a,
                            const Words<N>& b) {
  unsigned long long borrow = 0;
#pragma unroll
  for (size_t i = 0; i < N; ++i) {
    out[i] = __builtin_subcll(a[i], b[i], borrow, &borrow);
  }
  return borrow;
}

template <size_t N>
constexpr uint64_t LessBit(const Words<N>& a, const Words<N>& b) {
  Words<N> difference{};
  return SubWords(difference, a, b);
}

template <size_t N>
constexpr uint64_t IsZeroBit(const Words<N>& a) {
  uint64_t any = 0;
  for (const uint64_t word : a) any |= word;
  return IsZeroBit(any);
}

template <size_t N>
constexpr Words<N> SelectWords(uint64_t bit, const Words<N>& if_one,
                               const Words<N>& if_zero) {
  uint64_t mask = 0 - bit;
  if (!std::is_constant_evaluated()) mask = WordMask(bit);
  Words<N> out{};
  for (size_t i = 0; i < N; ++i) {
    out[i] = (if_one[i] & mask) | (if_zero[i] & ~mask);
  }
  return out;
}

// Returns a mod m, for a below 2m.
template <size_t N>
constexpr Words<N> ReduceOnce(const Words<N>& a, const Words<N>& m) {
  Words<N> difference{};
  const uint64_t borrow = SubWords(difference, a, m);
  return SelectWords(borrow, a, difference);
}

// Returns a * b mod 2^(64 N).
template <size_t N, size_t M>
constexpr Words<N> MulWords(const Words<N>& a, const Words<M>& b) {
  Words<N> out{};
  for (size_t i = 0; i < M; ++i) {
    DoubleWord sum = 0;
    for (size_t j = 0; i + j < N; ++j) {
      sum = (sum >> 64) + DoubleWord{a[j]} * b[i] + out[i + j];
      out[i + j] = static_cast<uint64_t>(sum);
    }
  }
  return out;
}

template <size_t N>
constexpr Words<N> MulWords(const Words<N>& a, uint64_t b) {
  return MulWords(a, Words<1>{b});
}

template <size_t N>
constexpr Words<N> PowerOf(uint64_t base, int exponent) {
  Words<N> power{1};
  // Taking as many factors at once as fit a word shortens the build.
  while (exponent > 0) {
    uint64_t factors = 1;
    for (; exponent > 0 && factors <= ~uint64_t{0} / base; --exponent)
      factors *= base;
    power = MulWords(power, factors);
  }
  return power;
}

// Returns `count` bits, from 1 to 64, at a public position. Bits beyond the top
// are zero.
template <size_t N>
constexpr uint64_t BitsAt(const Words<N>& a, size_t position, size_t count) {
  const size_t word = position / 64;
  const size_t shift = position % 64;
  uint64_t bits = word < N ? a[word] >> shift : 0;
  if (shift != 0 && word + 1 < N) bits |= a[word + 1] << (64 - shift);
  return bits & (~uint64_t{0} >> (64 - count));
}

template <size_t N>
constexpr Words<N> ShiftRight(const Words<N>& a, size_t bits) {
  Words<N> out{};
  for (size_t i = 0; i < N; ++i) out[i] = BitsAt(a, 64 * i + bits, 64);
  return out;
}

// Returns a mod 2^bits.
template <size_t N>
constexpr Words<N> LowBits(Words<N> a, size_t bits) {
  for (size_t i = bits / 64; i < N; ++i) {
    a[i] &= i == bits / 64 ? (uint64_t{1} << bits % 64) - 1 : 0;
  }
  return a;
}

// Pads with zeros, or drops the top.
template <size_t M, size_t N>
constexpr Words<M> Resize(const Words<N>& a) {
  Words<M> out{};
  for (size_t i = 0; i < std::min(M, N); ++i) out[i] = a[i];
  return out;
}

template <size_t N>
constexpr int BitLengthVartime(const Words<N>& a) {
  for (size_t i = N; i-- > 0;) {
    if (a[i] != 0) return static_cast<int>(64 * i + std::bit_width(a[i]));
  }
  return 0;
}

// Returns 1 if ell, which is 2 or 3, divides a.
template <size_t N>
constexpr uint64_t DividesBit(int ell, const Words<N>& a) {
  if (ell == 2) return ~a[0] & 1;
  // 2^32 = 1 mod 3, and multiplying by 1/3 sends exactly the multiples of 3
  // that are this small to small numbers.
  uint64_t sum = 0;
  for (const uint64_t word : a) sum += (word >> 32) + (word & 0xffffffff);
  return IsZeroBit(sum * 0xaaaaaaaaaaaaaaab >> 62);
}

// Divides by 3 in place, and returns the remainder.
template <size_t N>
constexpr uint64_t DivideByThree(Words<N>& a) {
  constexpr uint64_t kThirdOfWord = 0x5555555555555555;
  uint64_t remainder = 0;
  for (size_t i = N; i-- > 0;) {
    const auto third =
        static_cast<uint64_t>(DoubleWord{a[i]} * (2 * kThirdOfWord + 1) >> 65);
    const uint64_t left = remainder + a[i] - 3 * third;  // It is below 5.
    const uint64_t carry = (left + 1) >> 2;
    a[i] = remainder * kThirdOfWord + third + carry;
    remainder = left - 3 * carry;
  }
  return remainder;
}

// Returns how many of the lowest bits are ones.
template <size_t N>
constexpr int TrailingOnesVartime(const Words<N>& a) {
  int count = 0;
  while (BitsAt(a, count, 1) == 1) ++count;
  return count;
}

// Reads lower-case hexadecimal digits.
template <size_t N>
consteval Words<N> WordsFromHex(std::string_view digits) {
  Words<N> value{};
  for (size_t i = 0; i < digits.size(); ++i) {
    const char digit = digits[digits.size() - 1 - i];
    value[i / 16] |=
        static_cast<uint64_t>(digit <= '9' ? digit - '0' : digit - 'a' + 10)
        << 4 * (i % 16);
  }
  return value;
}

// Reads a little-endian integer of at most 8 N bytes.
template <size_t N>
Words<N> WordsFromBytes(ByteView bytes) {
  Words<N> out{};
  for (size_t i = 0; i < bytes.size(); ++i) {
    out[i / 8] |= uint64_t{bytes[i]} << 8 * (i % 8);
  }
  return out;
}

template <size_t N>
void WordsToBytes(const Words<N>& a, MutableByteView bytes) {
  for (size_t i = 0; i < bytes.size(); ++i) {
    bytes[i] = static_cast<uint8_t>(BitsAt(a, 8 * i, 8));
  }
}

}  // namespace isokex

#endif  // ISOKEX_CORE_BASE_WORDS_H_
