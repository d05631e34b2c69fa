"""Builds everything that is compiled for each of SIDH's primes."""

load("//core/backends:primes.bzl", "all_instances", "field_backends", "power")
load("//core/sidh/lanes:instance.bzl", "sidh_instance")
load("//tools/bazel:sanitize.bzl", "SANITIZED")

def sidh_primes(name, primes):
    """Defines the library `name`, which holds all the primes with all their back ends.

    Args:
      name: Of the library.
      primes: For each prime's name, its `e2` and `e3`. It may also have the `parts` of
        sidh_instance, and be `sanitized`.
    """
    for library, row in primes.items():
        value = power(2, row["e2"]) * power(3, row["e3"]) - 1
        field_backends(library, "sidh::" + library.upper(), value, deps = ["//core/sidh:border"])

    def define(instance, library, field, header, **attributes):
        row = primes[library]
        sidh_instance(
            name = instance,
            library = ":" + library,
            prime = "sidh::" + library.upper(),
            backend = field,
            backend_header = header,
            parts = row.get("parts", ["SikeParts"]),
            copts = SANITIZED if row.get("sanitized") and field == "Adx" else [],
            **attributes
        )

    all_instances(name, "sidh", {library: int(library[1:]) for library in primes}, define)
