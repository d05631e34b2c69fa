"""Builds a prime's vector kernels on emulated instructions."""

load("//core/field:backends.bzl", "prime_defines")

def emulated_kernels(name, library, prime, copts = [], packed = False):
    """Defines the library `name`.

    Args:
      name: Of the library.
      library: The one that holds the prime's header.
      prime: The prime's type.
      copts: For the compiler.
      packed: Whether to include the packed back end, which needs a prime of SIDH's shape.
    """
    native.cc_library(
        name = name,
        srcs = ["//tests/core/support:emulated_kernels.cc"],
        copts = copts,
        local_defines = prime_defines(library, prime) + (["ISOKEX_PACKED"] if packed else []),
        deps = [library, "//tests/core/support:emulated_instructions"],
    )
