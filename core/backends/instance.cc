// Compiled once for each ISOKEX_BACKEND and ISOKEX_PRIME.

#include <type_traits>

#include "core/backends/instances.h"
#include "core/field/prime.h"
#include "core/field/vector_backend.h"
#include "core/field/word_backend.h"
#include "core/schemes/arithmetic.h"
#include "core/schemes/arithmetic_on.h"

namespace isokex {

template <class B>
const Arithmetic& ArithmeticOf() {
  static const auto* const arithmetic = new ArithmeticOn<B>;
  return *arithmetic;
}

template const Arithmetic& ArithmeticOf<ISOKEX_BACKEND<ISOKEX_PRIME>>();

#ifdef ISOKEX_WITH_SPARE_LANES
template <class P>
const Arithmetic& AdxWithSpareLanes() {
  static const auto* const arithmetic = new ArithmeticOn<Adx<P>, Avx512Ifma<P>>;
  return *arithmetic;
}

template const Arithmetic& AdxWithSpareLanes<ISOKEX_PRIME>();
#endif

}  // namespace isokex
