// This back end is in plain C++. It runs on any 64-bit CPU, and is the twin
// that the others are tested against.

#ifndef ISOKEX_CORE_FIELD_PORTABLE_PORTABLE_H_
#define ISOKEX_CORE_FIELD_PORTABLE_PORTABLE_H_

#include "core/field/modular.h"
#include "core/field/word_backend.h"

namespace isokex {

template <class P>
struct PortableMultiplier {
  using Integer = typename P::Integer;

  [[gnu::noinline]] static void FpMul(Integer& out, const Integer& a,
                                      const Integer& b) {
    out = MontgomeryProduct<P::kValue>(a, b);
  }
  static void FpSquare(Integer& out, const Integer& a) { FpMul(out, a, a); }
};

template <class P>
using Portable = WordBackend<P, PortableMultiplier<P>>;

}  // namespace isokex

#endif  // ISOKEX_CORE_FIELD_PORTABLE_PORTABLE_H_
