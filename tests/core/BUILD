package(default_testonly = True)

filegroup(
    name = "data",
    srcs = glob(["data/*.json"]),
    visibility = ["//tests:__subpackages__"],
)

[
    cc_test(
        name = source.removesuffix(".cc"),
        size = "large" if source.startswith(("ctidh_test", "si")) else "medium",
        srcs = [source],
        # Most of the code under test is optimised in its own libraries.
        copts = ["-O1" if source.startswith(("ctidh_toy", "ctidh_field", "field", "standard_passes", "super", "toy", "wiping")) else "-O0"],
        # It measures the stack, which the sanitizers move.
        tags = ["unsanitized"] if source == "wiping_test.cc" else [],
        deps = [
            "//core/ctidh/lanes",
            "//core/kat:nist_drbg",
            "//core/sidh/lanes",
            "//tests/core/support",
            "//tests/core/support:emulated_ladders",
            "@env//:gtest_main",
        ] + (["//tests/core/primes"] if source == "any_prime_test.cc" else []),
    )
    for source in glob(["*_test.cc"])
]

sh_test(
    name = "compile_errors_test",
    srcs = ["compile_errors_test.sh"],
    args = ["$(rootpath @env//:bin/clang)"],
    data = [
        "//core/base:headers",
        "//core/field:headers",
        "//core/field/adx:headers",
        "//core/field/portable:headers",
        "//core/sidh:prime.h",
        "@env//:bin/clang",
    ],
    target_compatible_with = ["@platforms//cpu:x86_64"],
)
