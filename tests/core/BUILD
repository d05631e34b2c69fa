package(default_testonly = True)

filegroup(
    name = "data",
    srcs = glob(["data/*.json"]),
    visibility = ["//tests:__subpackages__"],
)

[
    cc_test(
        name = source.removesuffix(".cc"),
        size = "large" if source.startswith("si") else "medium",
        srcs = [source],
        # Most of the code under test is optimised in its own libraries.
        copts = ["-O1" if source.startswith(("field", "toy", "wiping")) else "-O0"],
        # It measures the stack, which the sanitizers move.
        tags = ["unsanitized"] if source == "wiping_test.cc" else [],
        deps = [
            "//core/kat:nist_drbg",
            "//core/schemes:lanes",
            "//tests/core/support",
            "@env//:gtest_main",
        ],
    )
    for source in glob(["*_test.cc"])
]
