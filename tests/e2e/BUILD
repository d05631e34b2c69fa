# Each test starts real servers on loopback. They assert on what happens, never on how fast.

load("//tools/bazel:unit.bzl", "cc_unit")

package(default_testonly = True)

_DEPS = [
    "//tests/e2e/support:client",
    "//tests/e2e/support:known_callers",
    "//tests/e2e/support:server_process",
    "//tests/e2e/support:tcp_connection",
    "//tests/service/support:certificates",
    "//tests/service/support:matchers",
    "//tests/service/support:operations",
    "//tests/service/support:scratch_folder",
    "@env//:absl",
    "@env//:gtest",
]

cc_unit(
    name = "e2e_tests",
    srcs = glob(
        ["*_test.cc"],
        exclude = [
            "memory_test.cc",
            "startup_test.cc",
        ],
    ),
    deps = _DEPS + [
        "//proto:health",
        "//proto:reflection",
        "//tests/e2e/support:audit_lines",
        "//tests/e2e/support:http2_frames",
        "//tests/service/support:token_issuer",
        "@env//:json",
        "@env//:ssl",
    ],
    alwayslink = True,
)

cc_test(
    name = "e2e_test",
    data = [
        "//docs:operations.md",
        "@env//:bin/grpcurl",
    ],
    env = {"GRPCURL": "$(rootpath @env//:bin/grpcurl)"},
    shard_count = 6,
    deps = [
        ":e2e_tests",
        "@env//:gtest_main",
    ],
)

cc_test(
    name = "memory_test",
    srcs = ["memory_test.cc"],
    # A sanitizer's own memory counts as the server's.
    tags = ["unsanitized"],
    deps = _DEPS + ["@env//:gtest_main"],
)

cc_test(
    name = "startup_test",
    srcs = ["startup_test.cc"],
    deps = _DEPS + [
        "//base/process",
        "@env//:gtest_main",
    ],
)
