// This file says how the scheme finds the Arithmetic of a back end.

#ifndef ISOKEX_CORE_CTIDH_SELECTION_H_
#define ISOKEX_CORE_CTIDH_SELECTION_H_

#include "core/backends/fields.h"
#include "core/backends/names.h"
#include "core/ctidh/parameter_set.h"

namespace isokex::ctidh {

struct Instances {
  using Interface = Arithmetic;
  template <class B>
  static const Arithmetic& On() {
    return ArithmeticOf<B>();
  }
};

template <class P>
Selection SelectOnPrime(Backend backend) {
  return SelectForCtidh<Instances, P>(backend);
}

}  // namespace isokex::ctidh

#endif  // ISOKEX_CORE_CTIDH_SELECTION_H_
