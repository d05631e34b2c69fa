// This file is the border between bytes and lanes. Above it, code is compiled
// once and deals in integers; below it, in lanes/, templates are compiled for
// each prime and back end. A curve is y^2 = x^3 + A x^2 + x, and is given as a
// key writes it: A times 2^(8 times the key's length), modulo p.

#ifndef ISOKEX_CORE_CTIDH_ARITHMETIC_H_
#define ISOKEX_CORE_CTIDH_ARITHMETIC_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "core/base/bytes.h"
#include "core/base/reason_enum.h"
#include "core/base/wiped_array.h"
#include "core/base/workspace.h"
#include "core/ctidh/parameter_set.h"

namespace isokex::ctidh {

// This holds a value for each lane in use, from one to Arithmetic::lanes() of
// them.
template <class T>
using Lanes = WipedArray<T>;

// These say how many isogenies of each degree to walk. A positive exponent
// takes its kernels from the curve, and a negative one from the twist.
using Exponents = std::array<int8_t, kMaxDegrees>;

// A computation takes its memory and its random points from its host, which can
// also end it early. context.h has the one implementation, so that the
// templates need not parse Abseil.
class Host {
 public:
  virtual ~Host() = default;

  // Lets other work have its turn, and returns whether to continue.
  virtual bool GoOn() = 0;
  virtual void DrawRandom(MutableByteView out) = 0;

  Workspace& workspace() const { return workspace_; }
  // Once this is true, results mean nothing.
  bool has_failed() const { return has_failed_; }

 protected:
  explicit Host(Workspace& workspace) : workspace_(workspace) {}
  void Fail() { has_failed_ = true; }

 private:
  Workspace& workspace_;
  bool has_failed_ = false;
};

// Unlike a key, these are the plain numbers.
struct CurveNumbers {
  Number a;
  Number j_invariant;
};

struct SingleStep {
  Number kernel_x;  // This is the plain number.
  Number curve;
};

// Each method runs one computation in all the lanes given. Curves are below p.
class Arithmetic {
 public:
  virtual ~Arithmetic() = default;

  virtual size_t lanes() const = 0;
  // Returns more bytes of stack than any method uses.
  virtual size_t stack_bytes() const = 0;

  // Finds DEGENERATE_CURVE for an A of 0, 2 or -2, and then, if asked,
  // NOT_SUPERSINGULAR.
  virtual Lanes<std::optional<Reason>> Check(
      Host& host, bool supersingularity, const Lanes<Number>& curves) const = 0;

  // Returns the curves that the keys lead to, which still count as secret. The
  // keys must keep the batches' bounds. It ends on any curve, but may then give
  // none.
  virtual Lanes<std::optional<Number>> Act(
      Host& host, std::span<const Batch> batches, const Lanes<Exponents>& keys,
      const Lanes<Number>& curves) const = 0;

  // The j-invariant of a singular curve is 0.
  virtual CurveNumbers Describe(const Number& curve) const = 0;

  // Takes one isogeny from a supersingular curve, for study. Its degree has
  // this place among the prime's. The same arguments give the same generator.
  virtual SingleStep StepVartime(Workspace& workspace, size_t place,
                                 bool on_twist, const Number& curve) const = 0;

  // Runs a fixed computation that has every formula of an action, and is far
  // shorter.
  virtual Lanes<Number> Exercise(Workspace& workspace) const = 0;
};

}  // namespace isokex::ctidh

#endif  // ISOKEX_CORE_CTIDH_ARITHMETIC_H_
