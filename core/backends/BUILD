load("//tools/bazel:sanitize.bzl", "SANITIZED")

package(default_visibility = ["//core:above_backends"])

PRIMES = [
    "P434",
    "P503",
    "P610",
    "P751",
]

# Each back end's type, and the kernels that it calls.
BACKENDS = {
    "Adx": ["//core/field:avx512ifma"],
    "Avx512F": ["//core/field:avx512f"],
    "Avx512Ifma": ["//core/field:avx512ifma"],
    "Portable": [],
}

cc_library(
    name = "instances",
    hdrs = ["instances.h"],
    deps = ["//core/schemes:border"],
)

[
    cc_library(
        name = (backend + "_" + prime).lower(),
        srcs = ["instance.cc"],
        # p610 has an odd e2, and p751 the 2016 parameters.
        copts = SANITIZED if backend == "Adx" and prime != "P503" else [],
        linkstatic = True,
        local_defines = [
            "ISOKEX_BACKEND=" + backend,
            "ISOKEX_PRIME=" + prime,
        ] + (["ISOKEX_WITH_SPARE_LANES"] if backend == "Adx" else []),
        target_compatible_with = ["@platforms//cpu:x86_64"] if kernels else [],
        deps = [
            ":instances",
            "//core/schemes:lanes",
        ] + kernels,
    )
    for backend, kernels in BACKENDS.items()
    for prime in PRIMES
]

cc_library(
    name = "backends",
    srcs = ["selection.cc"],
    hdrs = ["selection.h"],
    deps = [
        "//core:suite_header",
        "//core/schemes",
    ] + select({
        "@platforms//cpu:x86_64": [(backend + "_" + prime).lower() for backend in BACKENDS for prime in PRIMES],
        "//conditions:default": ["portable_" + prime.lower() for prime in PRIMES],
    }),
)
