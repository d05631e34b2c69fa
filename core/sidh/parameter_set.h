// A parameter set of SIDH is a prime, an edition and two bases, with the sizes
// that follow from them. The sets themselves are in primes/.

#ifndef ISOKEX_CORE_SIDH_PARAMETER_SET_H_
#define ISOKEX_CORE_SIDH_PARAMETER_SET_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/base/words.h"
#include "core/sidh/edition.h"
#include "core/sidh/instances.h"
#include "core/sidh/prime.h"

namespace isokex::sidh {

// An isogeny raises a Weil pairing to its degree. So the two points of every
// honest plain key of one edition and role have the same pairing, which tells
// editions apart where nothing else in a key does.
struct KeyPairing {
  std::string_view edition_suffix;
  // The key's points have order ell^e.
  int ell;
  // This is g^2 + g^-2, where g is the pairing of the edition's generators,
  // raised to the other party's ell^e.
  FpWords trace;
};

// Tables are kept under a set's address, so it must live for good.
struct ParameterSet {
  const TripleWords& Basis(int ell) const { return bases[ell - 2]; }
  const SecretRange& Secrets(int ell) const { return secrets[ell - 2]; }
  int Exponent(int ell) const { return ell == 2 ? instances.e2 : instances.e3; }
  const ScalarWords& Order(int ell) const { return orders[ell - 2]; }

  size_t FpBytes() const { return (FpBits() + 7) / 8; }
  int FpBits() const { return BitLengthVartime(p); }
  // These two give the size of a scalar below ell^e.
  int ScalarBits(int ell) const {
    return ell == 2 ? Exponent(2) : BitLengthVartime(Order(3));
  }
  size_t ScalarBytes(int ell) const { return (ScalarBits(ell) + 7) / 8; }

  std::string_view prime_name;
  Instances instances;
  Edition edition;
  // The first basis is for ell = 2, and the second for 3.
  std::array<TripleWords, 2> bases;
  // These are the pairings of all the prime's editions, its own included.
  std::span<const KeyPairing> key_pairings;
  // Elligator's non-square is this plus i.
  uint64_t elligator_u;
  // The self-test expects these low words in both parts of the j-invariant of
  // Alice's curve, where k = 2 * 3^100.
  std::array<uint64_t, 2> known_j;

  // The rest is for SIKE's editions only. These bases of the same starting
  // curve have the form that SubfieldMillerTable takes.
  std::array<TripleWords, 2> subfield_bases;
  // SIKE's messages and secrets have this size.
  size_t message_bytes;
  // A compressed encapsulation's ephemeral key has this many bits before it is
  // tripled.
  int ephemeral_bits;

  // These follow from the above.
  FpWords p = PrimeValue(instances.e2, instances.e3);
  std::array<ScalarWords, 2> orders = {PowerOf<kScalarWords>(2, instances.e2),
                                       PowerOf<kScalarWords>(3, instances.e3)};
  std::array<SecretRange, 2> secrets = {edition.secrets(2, instances.e2),
                                        edition.secrets(3, instances.e3)};
};

consteval FpWords Hex(std::string_view digits) {
  return WordsFromHex<kFpWords>(digits);
}

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_PARAMETER_SET_H_
