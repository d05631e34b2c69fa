// The instances of ArithmeticOn that instance.cc is compiled into.

#ifndef ISOKEX_CORE_BACKENDS_INSTANCES_H_
#define ISOKEX_CORE_BACKENDS_INSTANCES_H_

#include "core/schemes/arithmetic.h"

namespace isokex {

template <class B>
const Arithmetic& ArithmeticOf();

// One operation on adx, with IFMA lanes to spare.
template <class P>
const Arithmetic& AdxWithSpareLanes();

}  // namespace isokex

#endif  // ISOKEX_CORE_BACKENDS_INSTANCES_H_
