// This file says what the publications of SIDH do differently with their keys.
// Each edition is put together from a range of private keys and a format of
// compressed keys. lanes/parts.h does the same for their arithmetic.

#ifndef ISOKEX_CORE_SIDH_EDITION_H_
#define ISOKEX_CORE_SIDH_EDITION_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "core/base/words.h"
#include "core/sidh/prime.h"

namespace isokex::sidh {

// These integers k are one party's private keys. Its kernel is P + [k]Q.
struct SecretRange {
  int bits;
  size_t bytes;
  ScalarWords limit;  // Every k is below it.
  // Unless it is 1, every k is a non-zero multiple of this.
  int required_factor = 1;
  // New keys are multiples of this.
  int drawn_factor = required_factor;
};

// Returns SIKE's range, which has all integers below the largest power of 2 up
// to ell^e.
constexpr SecretRange BelowPowerOfTwo(int ell, int exponent) {
  const int bits = BitLengthVartime(PowerOf<kScalarWords>(ell, exponent)) - 1;
  return {bits, static_cast<size_t>(bits + 7) / 8,
          PowerOf<kScalarWords>(2, bits)};
}

// Returns the same range, but new keys are multiples of ell, since Microsoft's
// library compresses no others.
constexpr SecretRange BelowPowerOfTwoDrawingMultiples(int ell, int exponent) {
  SecretRange range = BelowPowerOfTwo(ell, exponent);
  range.drawn_factor = ell;
  return range;
}

// Returns the range of 2016, which has the non-zero multiples of ell below
// ell^e, in whole words.
constexpr SecretRange MultiplesBelowOrder(int ell, int exponent) {
  const ScalarWords order = PowerOf<kScalarWords>(ell, exponent);
  const int bits = ell == 2 ? exponent : BitLengthVartime(order);
  return {bits, static_cast<size_t>(bits + 63) / 64 * 8, order, ell};
}

// These are defined in key_codec.cc.
struct CompressedFormat;
// This format has whole bytes, which end in hints for finding the basis.
extern const CompressedFormat kFormatWithHints;
// This one is packed bit by bit, without hints.
extern const CompressedFormat kPackedFormat;

struct Edition {
  // The names of its suites end in this, after the prime.
  std::string_view suffix;
  // The starting curve is y^2 = x^3 + A x^2 + x with this A.
  uint64_t start_a;
  SecretRange (*secrets)(int ell, int exponent);
  const CompressedFormat* format;
  // This says whether its own encoding of public keys is the compressed one.
  bool compresses = false;
  // This is the time to make a compressed key, in hundredths of a plain shared
  // secret.
  uint32_t compressed_key_cost = 195;
};

inline constexpr Edition kSikeEdition = {
    .start_a = 6, .secrets = BelowPowerOfTwo, .format = &kFormatWithHints};

inline constexpr Edition kCompressedSikeEdition = {
    .suffix = "_COMPRESSED",
    .start_a = 6,
    .secrets = BelowPowerOfTwoDrawingMultiples,
    .format = &kFormatWithHints,
    .compresses = true};

// This is the edition of Costello, Longa and Naehrig (2016).
inline constexpr Edition kEditionOf2016 = {.suffix = "_2016",
                                           .start_a = 0,
                                           .secrets = MultiplesBelowOrder,
                                           .format = &kPackedFormat,
                                           .compressed_key_cost = 280};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_EDITION_H_
