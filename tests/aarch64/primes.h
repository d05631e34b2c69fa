// Lists the primes that have arm64 assembly: those of the suites, and of the
// tests.

#ifndef ISOKEX_TESTS_AARCH64_PRIMES_H_
#define ISOKEX_TESTS_AARCH64_PRIMES_H_

#include "core/ctidh/primes/csidh_p1020.h"
#include "core/ctidh/primes/csidh_p2047.h"
#include "core/ctidh/primes/csidh_p511.h"
#include "core/sidh/primes/p434.h"
#include "core/sidh/primes/p503.h"
#include "core/sidh/primes/p610.h"
#include "core/sidh/primes/p751.h"
#include "tests/core/primes/p1020.h"
#include "tests/core/primes/p127.h"
#include "tests/core/primes/p2047.h"
#include "tests/core/primes/p2048.h"
#include "tests/core/primes/p4.h"
#include "tests/core/primes/p511.h"
#include "tests/core/primes/p698.h"
#include "tests/core/support/arm64_assembly.h"

namespace isokex {

template <template <class...> class List>
using ListOfPrimes =
    List<sidh::P434, sidh::P503, sidh::P610, sidh::P751, ctidh::P511,
         ctidh::P1020, ctidh::P2047, P4, P127, P511, P698, P1020, P2047, P2048>;

// Only the primes of core/asm/strips.py have sums in assembly.
template <class P>
inline constexpr bool kHasStrips =
    requires { &Arm64Assembly<P::kValue>::FpAdd; };

}  // namespace isokex

#endif  // ISOKEX_TESTS_AARCH64_PRIMES_H_
