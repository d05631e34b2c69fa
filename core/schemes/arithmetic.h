// The border between bytes and lanes. Above it, code is compiled once and deals
// in integers; below it, templates are compiled for each prime and back end.

#ifndef ISOKEX_CORE_SCHEMES_ARITHMETIC_H_
#define ISOKEX_CORE_SCHEMES_ARITHMETIC_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/base/reason.h"
#include "core/base/workspace.h"
#include "core/compression/hints.h"
#include "core/field/prime.h"
#include "core/schemes/parameter_set.h"

namespace isokex {

// A public key as numbers, each in its range.
struct PublicKey {
  bool compressed = false;
  // A plain key.
  TripleWords x{};
  // The curve: given by a compressed key, and found by Check for a plain one.
  Fp2Words a{};
  // A compressed key: a0, b0, a1 and b1 over the basis that the hints name.
  std::array<ScalarWords, 4> scalars{};
  Hints hints;
};

// What goes into one lane and comes out of it.
struct Lane {
  ScalarWords secret{};
  PublicKey key;
  // The random number from which Check makes its point.
  Fp2Words challenge{};
  // BigMont's multiplier.
  FpWords long_secret{};
  Fp2Words value{};
  Reason fault = Reason::kUnspecified;
};

// From one to Arithmetic::lanes() of them.
using Lanes = std::span<Lane* const>;

struct Context {
  const ParameterSet& set;
  // Of the party that owns the secret, or else the key.
  int ell;
  Workspace& workspace;
  bool logs_on_the_fly = false;
};

enum class Checks : uint8_t {
  kCheap,
  kFull,
  // Also, the hints must be the first that name a basis.
  kFullWithFirstHints,
};

// How scalars, which matter only up to a unit, are made unique.
enum class Scale : uint8_t {
  kFirstUnitIsOne,  // Compressed keys.
  kTrueUpToSign,    // SIKE's compressed ciphertexts.
};

struct TracedStep {
  int degree;
  Fp2Words a;
};

// Each method runs one operation in all the lanes given, and says which fields
// it reads and writes. Keys must have passed Check, if only its cheap part.
class Arithmetic {
 public:
  virtual ~Arithmetic() = default;

  virtual size_t lanes() const = 0;
  // More than any method uses.
  virtual size_t stack_bytes() const = 0;

  // secret -> key.x
  virtual void Generate(const Context& context, Lanes lanes) const = 0;
  // secret -> a compressed key, or a fault; and value, the x of its kernel on
  // the starting curve. Not for the 2016 parameters.
  virtual void GenerateCompressed(const Context& context, Scale scale,
                                  Lanes lanes) const = 0;
  // secret and the other party's key -> value, the j-invariant.
  virtual void Agree(const Context& context, Lanes lanes) const = 0;

  // key and challenge -> fault and key.a; for 2016, key.hints too. The keys are
  // all plain or all compressed.
  virtual void Check(const Context& context, Checks checks,
                     Lanes lanes) const = 0;
  // A valid plain key -> its compressed form, or a fault.
  virtual void Compress(const Context& context, Lanes lanes) const = 0;
  // A valid compressed key -> its plain form.
  virtual void Decompress(const Context& context, Lanes lanes) const = 0;
  // key.a -> value.
  virtual void JInvariant(Lanes lanes) const = 0;

  // On the curve over Fp with this A: value.re -> x([long_secret] value.re),
  // with a fault if 4 times the point is the identity. 0 bits only checks that.
  virtual void MultiplyOverFp(uint64_t a, int bits, Lanes lanes) const = 0;

  // The curves that Generate passes through, after the starting one.
  virtual void Trace(const Context& context, const ScalarWords& secret,
                     std::span<TracedStep> steps) const = 0;
};

}  // namespace isokex

#endif  // ISOKEX_CORE_SCHEMES_ARITHMETIC_H_
