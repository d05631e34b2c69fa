"""Builds msan_test.cc for one vector back end and prime."""

load("@host_cpu//:features.bzl", "needs_cpu_feature")
load("//core/backends:primes.bzl", "prime_defines")

MSAN = [
    "-fsanitize=memory",
    # Passing a secret to a function is no leak.
    "-fno-sanitize-memory-param-retval",
    # The emulated vectors are wider than the CPU's.
    "-Wno-psabi",
]

def msan_tests(name, backend, prime):
    """A suite of two tests, on emulated instructions and on real ones. A CPU may skip the second.

    Args:
      name: Of the suite.
      backend: "avx512f", "avx512ifma", or "packed" for a single call on the latter.
      prime: Such as "p434".
    """
    feature = "avx512f" if backend == "avx512f" else "avx512ifma"
    library = "//core/sidh/primes:" + prime
    sets = ["k" + prime.upper() + edition for edition in ["", "Compressed"]]
    tested = {"avx512f": "Avx512F", "avx512ifma": "Avx512Ifma", "packed": "Packed"}[backend]
    defines = prime_defines(library, "sidh::" + prime.upper()) + [
        "ISOKEX_BACKEND=" + tested,
        "ISOKEX_" + tested.upper(),
        "ISOKEX_SETS=" + ",".join(sets),
    ] + (["ISOKEX_TWIN"] if backend == "packed" else []) + (["ISOKEX_2016"] if prime == "p751" else [])
    _on_both_instructions(name, "msan_test.cc", feature, library, defines)

def msan_ctidh_tests(name, prime):
    """As msan_tests, for both of CTIDH's back ends with IFMA.

    Args:
      name: Of the suite.
      prime: Such as "p511".
    """
    library = "//core/ctidh/primes:csidh_" + prime
    defines = prime_defines(library, "ctidh::" + prime.upper()) + ["ISOKEX_PACKED", "ISOKEX_TILED"]
    _on_both_instructions(name, "msan_ctidh_test.cc", "avx512ifma", library, defines)

def msan_x25519_tests(name):
    """As msan_tests, for both of X25519's kernels for AVX-512.

    Args:
      name: Of the suite.
    """
    _two_tests(
        name,
        "avx512ifma",
        srcs = ["msan_x25519_test.cc"],
        deps = ["//core/standard/lanes:kernels"],
    )

def _on_both_instructions(name, main, feature, library, defines):
    native.cc_library(
        name = name + "_main",
        srcs = [main],
        copts = MSAN,
        local_defines = defines,
        tags = ["manual"],
        deps = [":msan_support", library],
    )

    # For avx512f, the compiler emulates a vector with two of half the width.
    least = "fma" if feature == "avx512f" else None
    copts = ["-ffp-contract=off"] if least else []
    _two_tests(name, feature, least = least, copts = copts, srcs = ["msan_kernels.cc"], local_defines = defines, deps = [name + "_main"])

def _two_tests(name, feature, deps, least = None, copts = [], **attributes):
    for kind, needed in [("emulated", least), ("real", feature)]:
        native.cc_test(
            name = "%s_%s_test" % (name, kind),
            size = "large",
            copts = MSAN + copts + (["-m" + needed] if needed else []),
            tags = ["manual"],
            target_compatible_with = ["@platforms//cpu:x86_64"] + (needs_cpu_feature(needed) if needed else []),
            deps = deps + [":msan_support"],
            **attributes
        )
    native.test_suite(
        name = name,
        tags = ["manual"],
        tests = [name + "_emulated_test", name + "_real_test"],
    )
