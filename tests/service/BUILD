_SUPPORT = [
    "//tests/service/support:matchers",
    "//tests/service/support:operations",
    "//tests/service/support:scratch_folder",
    "@env//:absl",
    "@env//:gtest_main",
]

[
    cc_test(
        name = name,
        size = "small",
        srcs = [name + ".cc"],
        deps = _SUPPORT + deps,
    )
    for name, deps in {
        "config_test": [
            "//base/process",
            "//service/config",
            "//base/process",
        ],
        "policy_test": ["//service/policy"],
        "process_limits_test": [
            "//base/process",
            "//service/telemetry",
            "//service/transport",
        ],
        "worker_stack_test": ["//service/scheduler"],
    }.items()
]

# What --config=threads runs under ThreadSanitizer. These tests must not link gRPC.
test_suite(
    name = "threads",
    tags = ["threads"],
)

cc_test(
    name = "openssl_setup_test",
    size = "small",
    srcs = ["openssl_setup_test.cc"],
    deps = [
        "//base/process",
        "@env//:gtest_main",
    ],
)

cc_test(
    name = "call_test",
    size = "small",
    srcs = ["call_test.cc"],
    tags = ["threads"],
    deps = _SUPPORT + [
        "//service/call",
        "//tests/core/support:painted_stack",
        "//tests/e2e/support:tcp_connection",
    ],
)

cc_test(
    name = "scheduler_test",
    size = "small",
    srcs = ["scheduler_test.cc"],
    tags = ["threads"],
    deps = [
        "//service/scheduler",
        "@env//:gtest_main",
    ],
)

cc_test(
    name = "reload_test",
    size = "small",
    srcs = ["reload_test.cc"],
    tags = ["threads"],
    deps = _SUPPORT + [
        "//base/files",
        "//keys",
        "//proto/mapping",
        "//service/reload",
        "//service/telemetry",
        "//tests/service/support:certificates",
    ],
)
