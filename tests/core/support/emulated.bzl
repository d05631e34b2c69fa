"""Builds a prime's vector kernels on emulated instructions."""

load("//core/backends:primes.bzl", "prime_defines")

def emulated_kernels(name, library, prime, backends, copts = []):
    """Defines the library `name`.

    Args:
      name: Of the library.
      library: The one that holds the prime's header.
      prime: The prime's type.
      backends: Any of "IFMA", "PACKED", "TILED" and "TWIN". The others need "IFMA".
      copts: For the compiler.
    """
    native.cc_library(
        name = name,
        srcs = ["//tests/core/support:emulated_kernels.cc"],
        copts = ["-Wno-psabi"] + copts,
        local_defines = prime_defines(library, prime) + ["ISOKEX_" + backend for backend in backends],
        deps = [library, "//tests/core/support:emulated_instructions"],
    )
