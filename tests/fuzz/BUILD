package(default_testonly = True)

# Each with its number of inputs, and what it needs beyond the core.
FUZZERS = {
    "field_fuzzer": (
        3500,
        [
            "//core/backends:fields",
            "//core/sidh/primes",
            "//tests/core/support:test_backends",
        ],
    ),
    "key_file_fuzzer": (
        60000,
        ["//keys/files"],
    ),
    "key_fuzzer": (
        300,
        [
            "//core/kat:nist_drbg",
            "//core/sidh",
            "//core/sidh/isogeny",
        ],
    ),
    "service_fuzzer": (
        2500,
        [
            "//proto/mapping",
            "//keys",
            "//tests/service/support:operations",
        ],
    ),
}

# These run briefly from a fixed seed. They need --config=sanitize, which also guides them.
[
    cc_test(
        name = name,
        srcs = [
            "fuzzing.h",
            "keys_on_curves.h",
            name + ".cc",
        ],
        args = [
            "-seed=1",
            "-runs=%d" % runs,
            "-max_len=1500",
            "-len_control=0",
        ],
        linkopts = ["-fsanitize=fuzzer"],
        tags = ["manual"],
        target_compatible_with = ["@platforms//cpu:x86_64"],
        deps = ["//core:suite"] + deps,
    )
    for name, (runs, deps) in FUZZERS.items()
]

test_suite(
    name = "fuzz",
    tags = ["manual"],
    tests = FUZZERS.keys(),
)
