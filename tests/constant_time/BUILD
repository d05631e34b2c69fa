load(":msan.bzl", "MSAN", "msan_ctidh_tests", "msan_tests", "msan_x25519_tests")

package(default_testonly = True)

cc_binary(
    name = "valgrind_test_binary",
    srcs = ["valgrind_test.cc"],
    tags = ["manual"],
    deps = [
        "//tests/core/primes:p1020",
        "//tests/core/primes:p511",
        "//tests/core/support",
        "@env//:gtest_main",
        "@valgrind//:headers",
    ],
)

# Slow, and Valgrind needs the C library's symbols (Debian: libc6-dbg).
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

# What the templates call, again with MemorySanitizer.
cc_library(
    name = "msan_support",
    srcs = [
        "msan_checks.cc",
        "//core/base:bytes.cc",
        "//core/base:workspace.cc",
        "//core/ctidh:plan.cc",
        "//core/ctidh:schedule.cc",
        "//core/sidh/compression:log_plan.cc",
        "//core/sidh/isogeny:strategy.cc",
        "//core/sidh/lanes:table_cache.cc",
        "//tests/core/support:emulated_instructions.cc",
    ],
    hdrs = [
        "msan_checks.h",
        "//tests/core/support:emulated_instructions.h",
    ],
    copts = MSAN,
    linkopts = MSAN,
    tags = ["manual"],
    textual_hdrs = ["//core/field/avx512:instructions.h"],
    deps = [
        "//core/backends:fields",
        "//core/ctidh:context",
        "//core/ctidh/lanes",
        "//core/sidh/lanes",
    ],
    alwayslink = True,
)

MSAN_CASES = [
    (backend, prime)
    for backend in [
        "avx512f",
        "avx512ifma",
        "packed",
    ]
    for prime in [
        "p434",
        "p503",
        "p610",
        "p751",
    ]
]

[
    msan_tests(
        name = "msan_%s_%s" % (backend, prime),
        backend = backend,
        prime = prime,
    )
    for backend, prime in MSAN_CASES
]

CTIDH_PRIMES = [
    "p511",
    "p1020",
    "p2047",
]

[
    msan_ctidh_tests(
        name = "msan_ctidh_" + prime,
        prime = prime,
    )
    for prime in CTIDH_PRIMES
]

msan_x25519_tests(name = "msan_x25519")

# Every vector back end, and both parities of e2.
test_suite(
    name = "msan_test",
    tags = ["manual"],
    tests = [
        "msan_avx512f_p434",
        "msan_avx512ifma_p610",
        "msan_ctidh_p511",
        "msan_packed_p434",
        "msan_x25519",
    ],
)

test_suite(
    name = "msan_full_test",
    tags = ["manual"],
    tests = ["msan_%s_%s" % case for case in MSAN_CASES] + ["msan_ctidh_" + prime for prime in CTIDH_PRIMES] + ["msan_x25519"],
)
