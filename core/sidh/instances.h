// Arithmetic has one compiled instance for each prime and back end.
// primes/BUILD builds them from lanes/instance.cc.

#ifndef ISOKEX_CORE_SIDH_INSTANCES_H_
#define ISOKEX_CORE_SIDH_INSTANCES_H_

#include "core/backends/names.h"
#include "core/backends/selection.h"

namespace isokex::sidh {

class Arithmetic;

// These are the choices of algorithms, which lanes/parts.h defines.
struct SikeParts;
struct PartsOf2016;

template <class Parts, class B>
const Arithmetic& ArithmeticOf();

using Selection = SelectionOf<Arithmetic>;

// selection.h defines this. A file that saw both that definition and the one of
// ArithmeticOf would compile the arithmetic for every back end.
template <class P, class Parts>
Selection SelectOnPrime(Backend backend);

struct Instances {
  int e2;
  int e3;
  // The back end must be one of AvailableBackends.
  Selection (*select)(Backend backend);
};

template <class P, class Parts>
inline constexpr Instances kInstances = {P::kE2, P::kE3,
                                         SelectOnPrime<P, Parts>};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_INSTANCES_H_
