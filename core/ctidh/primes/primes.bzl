"""Builds everything that is compiled for each of CTIDH's primes."""

load("//core/backends:primes.bzl", "all_instances", "field_backends", "prime_defines")
load("//tools/bazel:sanitize.bzl", "SANITIZED")

def ctidh_primes(name, primes):
    """Defines the library `name`, which holds all the primes with all their back ends.

    Args:
      name: Of the library.
      primes: For each prime's name, the arguments of _value.
    """
    for short_name, arguments in primes.items():
        library = "csidh_" + short_name
        field_backends(library, _type(library), _value(**arguments), deps = ["//core/ctidh:border"])
    all_instances(name, "ctidh", {"csidh_" + each: int(each[1:]) for each in primes}, _instance)

def _type(library):
    return "ctidh::" + library.removeprefix("csidh_").upper()

def _value(count, last, left_out = 0):
    odd_primes = [n for n in range(3, last, 2) if not [d for d in range(3, min(n, 60), 2) if n % d == 0]]
    product = 4 * last
    for degree in [n for n in odd_primes if n != left_out][:count - 1]:
        product *= degree
    return product - 1

def _instance(name, library, field, header, deps, **attributes):
    native.cc_library(
        name = name,
        srcs = ["//core/ctidh/lanes:instance.cc"],
        copts = SANITIZED if (library, field) == ("csidh_p511", "StripAdx") else [],
        linkstatic = True,
        local_defines = prime_defines(":" + library, _type(library)) + [
            "ISOKEX_BACKEND=" + field,
            "ISOKEX_BACKEND_HEADER='\"%s\"'" % header,
        ],
        deps = [library, "//core/ctidh/lanes"] + deps,
        **attributes
    )
