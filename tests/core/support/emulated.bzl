"""Builds a prime's vector kernels on emulated instructions."""

load("//core/backends:primes.bzl", "prime_defines")

def emulated_kernels(name, library, prime, copts = [], also = []):
    """Defines the library `name`.

    Args:
      name: Of the library.
      library: The one that holds the prime's header.
      prime: The prime's type.
      copts: For the compiler.
      also: Further back ends: "PACKED" or "TILED".
    """
    native.cc_library(
        name = name,
        srcs = ["//tests/core/support:emulated_kernels.cc"],
        copts = copts,
        local_defines = prime_defines(library, prime) + ["ISOKEX_" + backend for backend in also],
        deps = [library, "//tests/core/support:emulated_instructions"],
    )
