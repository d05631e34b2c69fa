// The instances of ArithmeticOn that test_instance.cc is compiled into.

#ifndef ISOKEX_TESTS_CORE_SUPPORT_TEST_INSTANCES_H_
#define ISOKEX_TESTS_CORE_SUPPORT_TEST_INSTANCES_H_

#include "core/schemes/arithmetic.h"

namespace isokex {

template <class B>
const Arithmetic& TestArithmeticOf();

// One portable operation, with emulated IFMA lanes to spare.
template <class P>
const Arithmetic& PortableWithSpareLanes();

}  // namespace isokex

#endif  // ISOKEX_TESTS_CORE_SUPPORT_TEST_INSTANCES_H_
