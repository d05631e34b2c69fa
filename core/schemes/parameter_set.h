// A parameter set: a prime, a starting curve and two bases, with the sizes that
// follow from them.

#ifndef ISOKEX_CORE_SCHEMES_PARAMETER_SET_H_
#define ISOKEX_CORE_SCHEMES_PARAMETER_SET_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "core/base/words.h"
#include "core/field/prime.h"

namespace isokex {

enum class Family : uint8_t { kPlain, kCompressed, k2016 };

// x(P), x(Q) and x(P - Q).
using TripleWords = std::array<Fp2Words, 3>;

// Throughout, `ell` is 2 or 3. Alice's secret isogeny has degree 2^e2 and Bob's
// 3^e3, and each public key holds points of the other's torsion.
struct ParameterSet {
  const TripleWords& Basis(int ell) const { return bases[ell - 2]; }
  int Exponent(int ell) const { return ell == 2 ? e2 : e3; }
  const ScalarWords& Order(int ell) const { return orders[ell - 2]; }
  bool Is2016() const { return family == Family::k2016; }
  // Alice's kernels of 2016 lie above (0, 0), and so do both points of Bob's
  // keys, which are then no basis.
  bool AboveOrigin(int ell) const { return ell == 2 && Is2016(); }

  size_t FpBytes() const { return (FpBits() + 7) / 8; }
  int FpBits() const { return BitLengthVartime(p); }
  // Of a scalar below ell^e.
  int ScalarBits(int ell) const {
    return ell == 2 ? e2 : BitLengthVartime(Order(3));
  }
  size_t ScalarBytes(int ell) const { return (ScalarBits(ell) + 7) / 8; }
  // Of a private key.
  int SecretBits(int ell) const {
    return ScalarBits(ell) - (ell == 3 && !Is2016() ? 1 : 0);
  }
  size_t SecretBytes(int ell) const {
    return Is2016() ? 48 : (SecretBits(ell) + 7) / 8;
  }

  std::string_view name;
  Family family;
  int e2;
  int e3;
  // Elligator's non-square is this plus i.
  uint64_t elligator_u;
  // SIKE only: the size of its secrets, and the bits of a compressed
  // encapsulation's ephemeral key before it is tripled.
  size_t message_bytes;
  int ephemeral_bits;
  std::array<TripleWords, 2> bases;
  // Bases of the same starting curve, for each ell, that SubfieldMillerTable
  // takes. The 2016 parameters have none.
  std::array<const TripleWords*, 2> subfield_bases;

  uint64_t start_a = family == Family::k2016 ? 0 : 6;
  FpWords p = PrimeValue(e2, e3);
  std::array<ScalarWords, 2> orders = {PowerOf<6>(2, e2), PowerOf<6>(3, e3)};
};

// From lower-case hexadecimal digits.
consteval FpWords Hex(std::string_view digits) {
  FpWords value{};
  for (size_t i = 0; i < digits.size(); ++i) {
    const char digit = digits[digits.size() - 1 - i];
    value[i / 16] |=
        static_cast<uint64_t>(digit <= '9' ? digit - '0' : digit - 'a' + 10)
        << 4 * (i % 16);
  }
  return value;
}

extern const ParameterSet kP434, kP503, kP610, kP751;
extern const ParameterSet kP434Compressed, kP503Compressed, kP610Compressed,
    kP751Compressed;
extern const ParameterSet kP751Of2016;

}  // namespace isokex

#endif  // ISOKEX_CORE_SCHEMES_PARAMETER_SET_H_
