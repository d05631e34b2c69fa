package(default_testonly = True)

cc_test(
    name = "assembly_test",
    size = "small",
    srcs = [
        "assembly_test.cc",
        "stepping.S",
    ],
    target_compatible_with = ["@platforms//cpu:x86_64"],
    deps = [
        "//core/sidh/primes",
        "//tests/core/primes:p1020",
        "//tests/core/primes:p698",
        "@env//:gtest_main",
    ],
)

cc_test(
    name = "float_environment_test",
    srcs = ["float_environment_test.cc"],
    copts = ["-O0"],
    target_compatible_with = ["@platforms//cpu:x86_64"],
    deps = [
        "//tests/core/support",
        "@env//:gtest_main",
    ],
)

sh_test(
    name = "hardening_test",
    size = "small",
    srcs = ["hardening_test.sh"],
    args = [
        "$(rootpath @env//:bin/llvm-readelf)",
        "$(rootpath //service:isokexd)",
        "$(rootpath //cli:isokex)",
    ],
    data = [
        "//cli:isokex",
        "//core/sidh/primes:p434",
        "//service:isokexd",
        "@env//:bin/llvm-readelf",
    ],
)
