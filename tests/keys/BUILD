[
    cc_test(
        name = source.removesuffix(".cc"),
        size = "small",
        srcs = [source],
        deps = [
            "//keys/files",
            "//tests/service/support:matchers",
            "//tests/service/support:operations",
            "//tests/service/support:scratch_folder",
            "@env//:gtest_main",
        ],
    )
    for source in glob(["*_test.cc"])
]
