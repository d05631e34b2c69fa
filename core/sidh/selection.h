// This file says how a scheme finds the Arithmetic of a back end.

#ifndef ISOKEX_CORE_SIDH_SELECTION_H_
#define ISOKEX_CORE_SIDH_SELECTION_H_

#include <functional>

#include "core/backends/fields.h"
#include "core/backends/names.h"
#include "core/sidh/instances.h"
#include "core/sidh/parameter_set.h"

namespace isokex::sidh {

template <class Parts>
struct InstancesWith {
  using Interface = Arithmetic;
  template <class B>
  static const Arithmetic& On() {
    return ArithmeticOf<Parts, B>();
  }
};

template <class P, class Parts>
Selection SelectOnPrime(Backend backend) {
  return SelectForSidh<InstancesWith<Parts>, P>(backend);
}

inline Selection SelectArithmetic(Backend backend, const ParameterSet& set) {
  return set.instances.select(backend);
}

// This is SelectArithmetic, unless a test brings back ends of its own.
using Selector = std::function<Selection(Backend, const ParameterSet&)>;

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_SELECTION_H_
