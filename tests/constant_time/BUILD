package(default_testonly = True)

cc_binary(
    name = "valgrind_test_binary",
    srcs = ["valgrind_test.cc"],
    tags = ["manual"],
    deps = [
        "//tests/core/support",
        "@env//:gtest_main",
        "@valgrind//:headers",
    ],
)

# Slow, and Valgrind needs the C library's symbols (Debian: libc6-dbg). .ci/run names it.
sh_test(
    name = "valgrind_test",
    size = "large",
    srcs = ["under_valgrind.sh"],
    args = [
        "$(rootpath @valgrind//:bin/valgrind)",
        "$(rootpath :valgrind_test_binary)",
    ],
    data = [
        ":valgrind_test_binary",
        "@valgrind//:bin/valgrind",
    ],
    shard_count = 2,
    tags = ["manual"],
    target_compatible_with = ["@platforms//cpu:x86_64"],
)
