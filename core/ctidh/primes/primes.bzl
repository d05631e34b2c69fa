"""Builds everything that is compiled for each of CTIDH's primes."""

load("//core/field:backends.bzl", "X86_64", "field_backends", "packed_kernels", "prime_defines", "tiled_kernels")
load("//tools/bazel:sanitize.bzl", "SANITIZED")

def ctidh_primes(name, primes):
    """Defines the library `name`, which holds all the primes with all their back ends.

    Args:
      name: Of the library.
      primes: For each prime's name, the arguments of _value.
    """
    portable, x86 = [], []
    for short_name, arguments in primes.items():
        library, prime = "csidh_" + short_name, "ctidh::" + short_name.upper()
        field_backends(library, prime, _value(**arguments), deps = ["//core/ctidh:border"])
        packed_kernels(library, prime)
        tiled_kernels(library, prime)
        portable.append(_instance(library, prime, "Portable"))
        for backend, kernels in _X86_BACKENDS.items():
            if backend != "Avx512F" or short_name == "p511":
                copts = SANITIZED if (short_name, backend) == ("p511", "StripAdx") else []
                x86.append(_instance(library, prime, backend, kernels, copts = copts, target_compatible_with = X86_64))
    native.cc_library(
        name = name,
        deps = portable + select({X86_64[0]: x86, "//conditions:default": []}),
    )

# Each back end's template, and the vector kernels that it calls.
_X86_BACKENDS = {
    "Avx512F": ["avx512f"],
    "Packed": ["packed"],
    "StripAdx": [],
    "TiledIfma": ["tiled", "avx512ifma"],
}

def _value(count, last, left_out = 0):
    odd_primes = [n for n in range(3, last, 2) if not [d for d in range(3, min(n, 60), 2) if n % d == 0]]
    product = 4 * last
    for degree in [n for n in odd_primes if n != left_out][:count - 1]:
        product *= degree
    return product - 1

def _instance(library, prime, backend, kernels = [], **attributes):
    name = library + "_on_" + backend.lower()
    native.cc_library(
        name = name,
        srcs = ["//core/ctidh/lanes:instance.cc"],
        linkstatic = True,
        local_defines = prime_defines(":" + library, prime) + ["ISOKEX_BACKEND=" + backend],
        deps = [library, "//core/ctidh/lanes"] + [library + "_" + each for each in kernels],
        **attributes
    )
    return name
