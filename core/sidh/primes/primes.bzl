"""Builds everything that is compiled for each of SIDH's primes."""

load("//core/field:backends.bzl", "X86_64", "field_backends", "packed_kernels", "power")
load("//core/sidh/lanes:instance.bzl", "sidh_instance")
load("//tools/bazel:sanitize.bzl", "SANITIZED")

def sidh_primes(name, primes):
    """Defines the library `name`, which holds all the primes with all their back ends.

    Args:
      name: Of the library.
      primes: For each prime's name, the other arguments of _sidh_prime.
    """
    for prime, arguments in primes.items():
        _sidh_prime(prime, **arguments)
    native.cc_library(
        name = name,
        deps = [prime + "_on_portable" for prime in primes] + select({
            X86_64[0]: [prime + "_on_" + backend for prime in primes for backend in _X86_BACKENDS],
            "//conditions:default": [],
        }),
    )

# Each back end's template, and the vector kernels that it calls.
_X86_BACKENDS = {
    "adx": ("Adx", []),
    "avx512f": ("Avx512F", ["avx512f"]),
    "avx512ifma": ("Avx512Ifma", ["avx512ifma"]),
    "packed": ("Packed", ["packed", "avx512ifma"]),
}

def _sidh_prime(name, e2, e3, parts = ["SikeParts"], sanitized = False):
    prime = "sidh::" + name.upper()
    field_backends(name, prime, power(2, e2) * power(3, e3) - 1, deps = ["//core/sidh:border"])
    packed_kernels(name, prime)
    common = dict(library = ":" + name, prime = prime, parts = parts)
    sidh_instance(name + "_on_portable", backend = "Portable", **common)
    for backend, (template, kernels) in _X86_BACKENDS.items():
        sidh_instance(
            name + "_on_" + backend,
            backend = template,
            copts = SANITIZED if sanitized and backend == "adx" else [],
            target_compatible_with = X86_64,
            deps = [name + "_" + library for library in kernels],
            **common
        )
