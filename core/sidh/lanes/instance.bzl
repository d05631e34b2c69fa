"""Compiles SIDH's templates for one prime and back end."""

load("//core/backends:primes.bzl", "prime_defines")

def sidh_instance(
        name,
        library,
        prime,
        backend,
        backend_header,
        parts = ["SikeParts"],
        deps = [],
        **attributes):
    """Defines a library with the instances of ArithmeticOf that these arguments name.

    Args:
      name: Of the library.
      library: The one that holds the prime's header.
      prime: The prime's type.
      backend: A template that makes a FieldBackend of the prime.
      backend_header: Where that is declared.
      parts: The lists of lanes/parts.h that the prime's parameter sets name.
      deps: What the back ends call.
      **attributes: For the cc_library.
    """
    native.cc_library(
        name = name,
        srcs = ["//core/sidh/lanes:instance.cc"],
        linkstatic = True,
        local_defines = prime_defines(library, prime) + [
            "ISOKEX_BACKEND=" + backend,
            "ISOKEX_BACKEND_HEADER='\"%s\"'" % backend_header,
            "ISOKEX_PARTS=" + ",".join(parts),
        ],
        deps = [library, "//core/sidh/lanes"] + deps,
        **attributes
    )
