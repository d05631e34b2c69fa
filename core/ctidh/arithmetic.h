// The border between bytes and lanes. Above it, code is compiled once and deals
// in integers; below it, in lanes/, templates are compiled for each prime and
// back end. A curve is y^2 = x^3 + A x^2 + x, and is given as a key writes it:
// A times 2^(8 times the key's length), modulo p.

#ifndef ISOKEX_CORE_CTIDH_ARITHMETIC_H_
#define ISOKEX_CORE_CTIDH_ARITHMETIC_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "absl/status/status.h"
#include "core/base/random.h"
#include "core/base/reason.h"
#include "core/base/wiped_array.h"
#include "core/base/workspace.h"
#include "core/ctidh/parameter_set.h"
#include "core/scheme/pass.h"

namespace isokex::ctidh {

// A value for each lane in use: from one to Arithmetic::lanes() of them.
template <class T>
using Lanes = WipedArray<T>;

// How many isogenies of each degree to walk. A positive exponent takes its
// kernels from the curve, and a negative one from the twist.
using Exponents = std::array<int8_t, kMaxDegrees>;

// Where a computation takes its memory and its random points from, and how it
// is ended early.
struct Context {
  // Lets the pacer have its turn. Once this fails, results mean nothing.
  bool GoOn() {
    if (status.ok() && pacer != nullptr) status = pacer->Pause();
    return status.ok();
  }

  Workspace& workspace;
  RandomSource& random;
  Pacer* pacer = nullptr;
  absl::Status status;
};

// Unlike a key, these are the plain numbers.
struct CurveNumbers {
  Number a;
  Number j_invariant;
};

// Each method runs one computation in all the lanes given. Curves are below p.
class Arithmetic {
 public:
  virtual ~Arithmetic() = default;

  virtual size_t lanes() const = 0;
  // More than any method uses.
  virtual size_t stack_bytes() const = 0;

  // DEGENERATE_CURVE for an A of 0, 2 or -2. Then, if asked, NOT_SUPERSINGULAR.
  virtual Lanes<std::optional<Reason>> Check(
      Context& context, bool supersingularity,
      const Lanes<Number>& curves) const = 0;

  // The curves that the keys lead to, which still count as secret. The keys
  // keep the batches' bounds. It ends on any curve, but may then give none.
  virtual Lanes<std::optional<Number>> Act(
      Context& context, std::span<const Batch> batches,
      const Lanes<Exponents>& keys, const Lanes<Number>& curves) const = 0;

  // The j-invariant of a singular curve is 0.
  virtual CurveNumbers Describe(const Number& curve) const = 0;

  // A fixed computation with every formula of an action, and far shorter.
  virtual Lanes<Number> Exercise(Workspace& workspace) const = 0;
};

}  // namespace isokex::ctidh

#endif  // ISOKEX_CORE_CTIDH_ARITHMETIC_H_
