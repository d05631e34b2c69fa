// The compiled instances of Arithmetic: one for each prime and back end.
// primes/BUILD builds them from lanes/instance.cc.

#ifndef ISOKEX_CORE_SIDH_INSTANCES_H_
#define ISOKEX_CORE_SIDH_INSTANCES_H_

#include "core/field/adx/adx.h"
#include "core/field/avx512/vector_backend.h"
#include "core/field/packed/packed_backend.h"
#include "core/field/portable/portable.h"

namespace isokex::sidh {

class Arithmetic;

// The choices of algorithms, which lanes/parts.h defines.
struct SikeParts;
struct PartsOf2016;

template <class Parts, class B>
const Arithmetic& ArithmeticOf();

// Those of other CPUs are null.
struct Instances {
  using Getter = const Arithmetic& (*)();

  int e2;
  int e3;
  Getter portable;
  Getter adx;
  Getter packed;
  Getter avx512f;
  Getter avx512ifma;
};

template <class P, class Parts>
inline constexpr Instances kInstances = {
    P::kE2,
    P::kE3,
    ArithmeticOf<Parts, Portable<P>>,
#ifdef __x86_64__
    ArithmeticOf<Parts, Adx<P>>,
    ArithmeticOf<Parts, Packed<P>>,
    ArithmeticOf<Parts, Avx512F<P>>,
    ArithmeticOf<Parts, Avx512Ifma<P>>,
#endif
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_INSTANCES_H_
