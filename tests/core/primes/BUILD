load("//core/backends:primes.bzl", "X86_64", "field_backends", "power")
load("//tests/core/support:emulated.bzl", "emulated_kernels")

package(
    default_testonly = True,
    default_visibility = ["//tests:__subpackages__"],
)

# Primes named by their bits, each with its headroom. Those near a power of 3 have no special shape.
PRIMES = {
    # One word, and 5 mod 8.
    "p4": (13, "kHeadroomForFp2"),
    # All ones, in words without headroom.
    "p127": (
        power(2, 127) - 1,
        "kHeadroomForFp2",
    ),
    # The sizes of CSIDH's primes. The assembly loops for the longer two.
    "p511": (
        power(3, 322) + 1994,
        "kHeadroomForFp",
    ),
    "p1020": (
        power(3, 643) + 652,
        "kHeadroomForFp",
    ),
    "p2047": (
        power(3, 1291) + 6620,
        "kHeadroomForFp",
    ),
    # Unreduced sums and Karatsuba, with a general reduction.
    "p698": (
        power(3, 440) + 1078,
        "kHeadroomForFp2",
    ),
    # The longest, and 1 mod 8.
    "p2048": (
        power(3, 1292) + 10528,
        "kHeadroomForFp2",
    ),
}

[
    genrule(
        name = name + "_header",
        outs = [name + ".h"],
        cmd = """cat >$@ <<'END'
#pragma once
#include "core/field/prime.h"
#include "tests/core/primes/%s_adx.h"
namespace isokex { struct %s : OddPrime<WordsFromHex<33>("%x"), %s> {}; }
END
""" % (
            name,
            name.upper(),
            value,
            headroom,
        ),
    )
    for name, (value, headroom) in PRIMES.items()
]

[
    field_backends(
        name = name,
        prime = name.upper(),
        value = value,
    )
    for name, (value, _) in PRIMES.items()
]

# Kernels are slow to compile, so these are only those that any_prime_test.cc names.
EMULATED = {
    "p4": ["IFMA"],
    "p127": ["IFMA"],
    "p698": ["IFMA"],
    "p1020": ["IFMA"],
    "p2047": ["IFMA"],
}

REAL = [
    "p511_avx512ifma",
    "p1020_avx512ifma",
    "p2047_avx512ifma",
]

[
    emulated_kernels(
        name = name + "_emulated",
        backends = backends,
        copts = ["-O1"],
        library = ":" + name,
        prime = name.upper(),
    )
    for name, backends in EMULATED.items()
]

cc_library(
    name = "primes",
    deps = PRIMES.keys() + [name + "_emulated" for name in EMULATED] + select({
        X86_64[0]: REAL,
        "//conditions:default": [],
    }),
)
