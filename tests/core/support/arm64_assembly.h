// Declares the arm64 assembly of every prime, of the suites and of the tests.

#ifndef ISOKEX_TESTS_CORE_SUPPORT_ARM64_ASSEMBLY_H_
#define ISOKEX_TESTS_CORE_SUPPORT_ARM64_ASSEMBLY_H_

#include "core/ctidh/primes/csidh_p1020_arm64.h"
#include "core/ctidh/primes/csidh_p2047_arm64.h"
#include "core/ctidh/primes/csidh_p511_arm64.h"
#include "core/sidh/primes/p434_arm64.h"
#include "core/sidh/primes/p503_arm64.h"
#include "core/sidh/primes/p610_arm64.h"
#include "core/sidh/primes/p751_arm64.h"
#include "tests/core/primes/p1020_arm64.h"
#include "tests/core/primes/p127_arm64.h"
#include "tests/core/primes/p2047_arm64.h"
#include "tests/core/primes/p2048_arm64.h"
#include "tests/core/primes/p4_arm64.h"
#include "tests/core/primes/p511_arm64.h"
#include "tests/core/primes/p698_arm64.h"

#endif  // ISOKEX_TESTS_CORE_SUPPORT_ARM64_ASSEMBLY_H_
