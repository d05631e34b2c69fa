// This file computes in constant time modulo ell^e, the order of a torsion
// subgroup.

#ifndef ISOKEX_CORE_SIDH_COMPRESSION_SCALAR_H_
#define ISOKEX_CORE_SIDH_COMPRESSION_SCALAR_H_

#include <cstddef>
#include <cstdint>

#include "core/base/words.h"
#include "core/field/modular.h"
#include "core/sidh/prime.h"

namespace isokex::sidh {

template <class P, int kEll>
class Scalar {
 public:
  static constexpr int kExponent = P::Exponent(kEll);
  static constexpr ScalarWords kOrder = PowerOf<kScalarWords>(kEll, kExponent);
  // The largest scalar has this many bits.
  static constexpr int kBits = kEll == 2 ? kExponent : BitLengthVartime(kOrder);

  constexpr Scalar() = default;
  // The integer must be below the order.
  explicit constexpr Scalar(const ScalarWords& value)
      : value_(Resize<kWords>(value)) {}
  static constexpr Scalar One() { return Scalar({1}); }

  ScalarWords words() const { return Resize<kScalarWords>(value_); }

  // These two return 0 or 1.
  uint64_t IsUnit() const { return 1 ^ DividesBit(kEll, value_); }
  uint64_t IsZero() const { return IsZeroBit(value_); }

  static Scalar Select(uint64_t bit, Scalar if_one, const Scalar& if_zero) {
    if_one.value_ = SelectWords(bit, if_one.value_, if_zero.value_);
    return if_one;
  }

  Scalar operator+(Scalar other) const {
    AddWords(other.value_, value_, other.value_);
    other.value_ = ReduceOnce(other.value_, kModulus);
    return other;
  }
  Scalar operator-(Scalar other) const {
    SubWords(other.value_, kModulus, other.value_);
    return *this + other;
  }
  Scalar operator*(Scalar other) const {
    if constexpr (kEll == 2) {
      other.value_ = LowBits(MulWords(value_, other.value_), kExponent);
    } else {
      constexpr Value kRadixSquared = kPowerOfTwoMod<kModulus, 128 * kWords>;
      const Value product = MontgomeryProduct<kModulus>(value_, other.value_);
      other.value_ = ReduceOnce(
          MontgomeryProduct<kModulus>(product, kRadixSquared), kModulus);
    }
    return other;
  }

  // Only a unit has an inverse, and for others the result means nothing. A unit
  // is its own inverse modulo 2 or 3, and each of Newton's steps doubles the
  // digits that are right.
  Scalar Inverse() const {
    Scalar inverse = *this;
    for (int digits = 1; digits < kExponent; digits *= 2) {
      inverse = inverse * (One() + One() - *this * inverse);
    }
    return inverse;
  }

 private:
  static constexpr size_t kWords = (kBits + 2 + 63) / 64;
  using Value = Words<kWords>;
  static constexpr Value kModulus = Resize<kWords>(kOrder);

  Value value_{};
};

// This stands for the points P = a0 U + b0 V and Q = a1 U + b1 V, over some
// basis (U, V).
template <class S>
struct ScalarMatrix {
  S Determinant() const { return a0 * b1 - a1 * b0; }
  // Writes U and V over P and Q. The determinant must be a unit.
  ScalarMatrix Inverse() const {
    return ScalarMatrix{b1, S() - b0, S() - a1, a0} * Determinant().Inverse();
  }
  ScalarMatrix operator*(const S& factor) const {
    return {a0 * factor, b0 * factor, a1 * factor, b1 * factor};
  }
  // Writes P and Q over the basis in which `basis` gives U and V.
  ScalarMatrix operator*(const ScalarMatrix& basis) const {
    return {a0 * basis.a0 + b0 * basis.a1, a0 * basis.b0 + b0 * basis.b1,
            a1 * basis.a0 + b1 * basis.a1, a1 * basis.b0 + b1 * basis.b1};
  }

  S a0, b0, a1, b1;
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_COMPRESSION_SCALAR_H_
