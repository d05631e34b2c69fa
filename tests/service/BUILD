load("//tools/bazel:unit.bzl", "cc_unit")

package(default_testonly = True)

_SUPPORT = [
    "//tests/service/support:matchers",
    "//tests/service/support:operations",
    "//tests/service/support:scratch_folder",
    "@env//:absl",
    "@env//:gtest",
]

# These change or measure the state of their whole process, so they have one of their own.
_PROCESS_TESTS = [
    "openssl_setup_test.cc",
    "process_limits_test.cc",
    "worker_stack_test.cc",
]

cc_unit(
    name = "process_tests",
    srcs = _PROCESS_TESTS,
    deps = _SUPPORT + [
        "//base/process",
        "//service/transport",
    ],
    alwayslink = True,
)

cc_test(
    name = "process_test",
    size = "small",
    deps = [
        ":process_tests",
        "@env//:gtest_main",
    ],
)

cc_unit(
    name = "service_tests",
    srcs = glob(
        ["*_test.cc"],
        exclude = _PROCESS_TESTS + ["config_test.cc"],
    ),
    # audit_log_test.cc watches these two calls.
    linkopts = ["-Wl,--wrap=fdatasync,--wrap=fsync"],
    deps = _SUPPORT + [
        "//service/call",
        "//service/reload",
        "//tests/core/support:painted_stack",
        "//tests/e2e/support:tcp_connection",
        "//tests/service/support:certificates",
        "//tests/service/support:token_issuer",
    ],
    alwayslink = True,
)

cc_test(
    name = "service_test",
    size = "small",
    shard_count = 2,
    tags = ["threads"],
    deps = [
        ":service_tests",
        "@env//:gtest_main",
    ],
)

# --config=threads runs these under ThreadSanitizer, so they must not link gRPC.
test_suite(
    name = "threads",
    tags = ["threads"],
)

cc_test(
    name = "config_test",
    size = "small",
    srcs = ["config_test.cc"],
    data = ["//tests/front_ends:addresses.txt"],
    deps = _SUPPORT + [
        "//base/process",
        "//service/config",
        "@env//:gtest_main",
    ],
)
