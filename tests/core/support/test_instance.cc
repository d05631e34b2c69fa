// Compiled once for each ISOKEX_BACKEND and ISOKEX_PRIME.

#include "core/field/prime.h"
#include "core/field/word_backend.h"
#include "core/schemes/arithmetic_on.h"
#include "tests/core/support/emulated_instructions.h"
#include "tests/core/support/test_instances.h"
#include "tests/core/support/three_lanes.h"

namespace isokex {

#ifdef ISOKEX_BACKEND
template <class B>
const Arithmetic& TestArithmeticOf() {
  static const auto* const arithmetic = new ArithmeticOn<B>;
  return *arithmetic;
}

template const Arithmetic& TestArithmeticOf<ISOKEX_BACKEND<ISOKEX_PRIME>>();
#else
template <class P>
const Arithmetic& PortableWithSpareLanes() {
  static const auto* const arithmetic =
      new ArithmeticOn<Portable<P>, EmulatedIfma<P>>;
  return *arithmetic;
}

template const Arithmetic& PortableWithSpareLanes<ISOKEX_PRIME>();
#endif

}  // namespace isokex
