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
        "//core/asm",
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
        "//core/asm",
        "//service:isokexd",
        "@env//:bin/llvm-readelf",
    ],
)
