// This file is the border between bytes and lanes. Above it, code is compiled
// once and deals in integers; below it, in lanes/, templates are compiled for
// each prime and back end.

#ifndef ISOKEX_CORE_SIDH_ARITHMETIC_H_
#define ISOKEX_CORE_SIDH_ARITHMETIC_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/base/reason_enum.h"
#include "core/base/wiped_array.h"
#include "core/base/workspace.h"
#include "core/sidh/compression/hints.h"
#include "core/sidh/parameter_set.h"
#include "core/sidh/prime.h"

namespace isokex::sidh {

// This holds a value for each lane in use, from one to Arithmetic::lanes() of
// them.
template <class T>
using Lanes = WipedArray<T>;

// These are the powers [ell^i]Q that one Check computed for all its keys
// together, and left in the workspace. They save Agree much of its ladder, if
// it is given the same keys. Only the back end knows their type.
struct KeptPowers {
  const void* points = nullptr;
  size_t keys = 0;
};

// This is a plain public key, with the A of the curve that its points lie on.
struct PlainKey {
  Fp2Words a;
  TripleWords x;
  KeptPowers powers;
  // If the key's fault is OTHER_SUITE, this names the edition that made it.
  const KeyPairing* foreign_pairing = nullptr;
};

struct CompressedKey {
  Fp2Words a;
  // These are a0, b0, a1 and b1, where P = a0 U + b0 V and Q = a1 U + b1 V over
  // the basis that the hints name.
  std::array<ScalarWords, 4> scalars;
  Hints hints;
};

// This is a compressed key of Bob's, with the basis that its hints name. V may
// be negated, and then so are its scalars.
struct ClearedKey {
  // This has U and U - V in the places of P and Q. They have lost all of their
  // cofactor but one 3.
  PlainKey basis;
  std::array<ScalarWords, 4> scalars;
  // This says whether the multiple of U - V of order 4 has x = 1, or else -1.
  bool above_one;
};

// The key is usable unless it has a fault.
template <class Key>
struct Judged {
  Key key;
  std::optional<Reason> fault;
};

struct OwnCompressedKey {
  Judged<CompressedKey> compressed;
  // This is x(P + [k]Q) on the starting curve, which SIKE's private keys hold.
  Fp2Words kernel_x;
};

struct KeyAndSharedJ {
  TripleWords key;
  Fp2Words j;
};

// Validation makes the point that it tries from this random number.
struct Challenge {
  Fp2Words number;
};

struct TracedStep {
  int degree;
  Fp2Words a;
  // This point of the curve before generates the step's kernel.
  Fp2Words kernel_x;
};

struct Context {
  const ParameterSet& set;
  // This belongs to the party that owns the secret, or else the key.
  int ell;
  Workspace& workspace;
  bool logs_on_the_fly = false;
};

enum class Checks : uint8_t {
  // This checks only what is nearly free, and needs no challenge.
  kCheap,
  kFull,
  // A ciphertext's hints must also be the first that name a basis. Its edition
  // is not examined, since decapsulation compares the whole key anyway.
  kOfCiphertext,
};

// This says how scalars, which matter only up to a unit, are made unique.
enum class Scale : uint8_t {
  kFirstUnitIsOne,  // Compressed keys use this.
  kTrueUpToSign,    // SIKE's compressed ciphertexts use this.
};

// Each method runs one computation in all the lanes given. The keys that it
// takes must have passed Check, if only its cheap part.
class Arithmetic {
 public:
  virtual ~Arithmetic() = default;

  virtual size_t lanes() const = 0;
  // Returns more bytes of stack than any method uses.
  virtual size_t stack_bytes() const = 0;

  // The result still counts as secret, as it is when SIKE encrypts again.
  virtual Lanes<TripleWords> Generate(
      const Context& context, const Lanes<ScalarWords>& secrets) const = 0;
  virtual Lanes<OwnCompressedKey> GenerateCompressed(
      const Context& context, Scale scale,
      const Lanes<ScalarWords>& secrets) const = 0;

  // Returns the j-invariants that the secrets share with the other party's
  // keys.
  virtual Lanes<Fp2Words> Agree(const Context& context,
                                const Lanes<ScalarWords>& secrets,
                                const Lanes<PlainKey>& keys) const = 0;
  virtual Lanes<Fp2Words> Agree(const Context& context,
                                const Lanes<ScalarWords>& secrets,
                                const Lanes<CompressedKey>& keys) const = 0;
  // Does Generate and Agree for Alice, as SIKE's encapsulation needs them.
  virtual Lanes<KeyAndSharedJ> GenerateAndAgree(
      const Context& context, const Lanes<ScalarWords>& secrets,
      const Lanes<PlainKey>& keys) const = 0;

  // These complete a key with what its bytes leave out: a plain key's curve, or
  // the hints of a format without them.
  virtual Lanes<Judged<PlainKey>> Check(
      const Context& context, Checks checks, const Lanes<TripleWords>& keys,
      const Lanes<Challenge>& challenges) const = 0;
  virtual Lanes<Judged<CompressedKey>> Check(
      const Context& context, Checks checks, const Lanes<CompressedKey>& keys,
      const Lanes<Challenge>& challenges) const = 0;

  // These three open SIKE's compressed ciphertexts, and serve no other edition.
  // The first checks as kOfCiphertext does. The last gives a secret 1 for each
  // key that is, up to sign, what Bob's secret generates, and else a secret 0.
  virtual Lanes<Judged<ClearedKey>> CheckAndClear(
      const Context& context, const Lanes<CompressedKey>& keys,
      const Lanes<Challenge>& challenges) const = 0;
  virtual Lanes<Fp2Words> Agree(const Context& context,
                                const Lanes<ScalarWords>& secrets,
                                const Lanes<ClearedKey>& keys) const = 0;
  virtual Lanes<uint64_t> Match(const Context& context,
                                const Lanes<ScalarWords>& secrets,
                                const Lanes<ClearedKey>& keys) const = 0;

  // These two take valid keys. A curve may have no basis to compress over.
  virtual Lanes<Judged<CompressedKey>> Compress(
      const Context& context, const Lanes<PlainKey>& keys) const = 0;
  virtual Lanes<PlainKey> Decompress(
      const Context& context, const Lanes<CompressedKey>& keys) const = 0;

  // Returns the j-invariants of the curves with these A.
  virtual Lanes<Fp2Words> JInvariant(const Lanes<Fp2Words>& curves) const = 0;

  // Returns the curves that Agree passes through, from the peer's on. If the
  // peer is null, it returns those of Generate.
  virtual WipedArray<TracedStep> Trace(const Context& context,
                                       const ScalarWords& secret,
                                       const PlainKey* peer) const = 0;

  // These two serve BigMont, on the curve over Fp with this A. The first finds
  // a fault in a point of order 4 or less. The second takes multipliers as long
  // as p.
  virtual Lanes<Judged<FpWords>> CheckOverFp(
      uint64_t a, const Lanes<FpWords>& points) const = 0;
  virtual Lanes<FpWords> MultiplyOverFp(uint64_t a,
                                        const Lanes<FpWords>& multipliers,
                                        const Lanes<FpWords>& points) const = 0;
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_ARITHMETIC_H_
