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

MSAN = [
    "-fsanitize=memory",
    # Passing a secret to a function is no leak.
    "-fno-sanitize-memory-param-retval",
]

# The back end, its multiplier, and the CPU feature that it needs.
VECTOR_BACKENDS = {
    "avx512f": ("Avx512F", "Multiplier32<Avx512Instructions>", "avx512f"),
    "avx512ifma": ("Avx512Ifma", "Multiplier52<Avx512Instructions>", "avx512ifma"),
    "emulated": ("EmulatedIfma", "Multiplier52<EmulatedInstructions>", "sse2"),
}

[
    (
        cc_library(
            name = name + "_kernels",
            srcs = [
                "msan_kernels.cc",
                "//core/field:avx512_instructions.h",
                "//tests/core/support:emulated_instructions.cc",
                "//tests/core/support:emulated_instructions.h",
            ],
            copts = MSAN + ["-m" + feature],
            local_defines = ["ISOKEX_MULTIPLIER=" + multiplier],
            tags = ["manual"],
            deps = ["//core/field"],
        ),
        cc_test(
            name = "msan_%s_test" % name,
            srcs = [
                "msan_test.cc",
                "//core/base:bytes.cc",
                "//core/base:workspace.cc",
                "//core/compression:log_plan.cc",
                "//core/isogeny:strategy.cc",
            ],
            copts = MSAN,
            linkopts = MSAN,
            local_defines = [
                "ISOKEX_BACKEND=" + backend,
                'ISOKEX_NEEDS=\\"%s\\"' % feature,
            ],
            tags = ["manual"],
            target_compatible_with = ["@platforms//cpu:x86_64"],
            deps = [
                name + "_kernels",
                "//core/schemes:lanes",
            ],
        ),
    )
    for name, (backend, multiplier, feature) in VECTOR_BACKENDS.items()
]

test_suite(
    name = "msan_test",
    tags = ["manual"],
    tests = ["msan_%s_test" % name for name in VECTOR_BACKENDS],
)
