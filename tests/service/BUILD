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
            "//service/base:cgroup",
            "//service/config:options",
            "//service/scheduler:cpu_count",
        ],
        "handler_test": [
            "//service/handler",
            "//service/handler:wire",
        ],
        "policy_test": ["//service/policy:policy_file"],
        "process_limits_test": [
            "//service/base:cgroup",
            "//service/telemetry:metrics",
            "//service/transport:memory_guard",
            "//service/transport:process_limits",
        ],
        "sealing_test": [
            "//service/sealing:keyring",
            "//service/sealing:sealed_key",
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
        "//service/base:openssl_setup",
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
        "//service/scheduler:byte_budget",
        "@env//:gtest_main",
    ],
)

cc_test(
    name = "reload_test",
    size = "small",
    srcs = ["reload_test.cc"],
    tags = ["threads"],
    deps = _SUPPORT + [
        "//service/handler",
        "//service/reload:file_watcher",
        "//service/reload:reloader",
        "//service/sealing:sealed_key",
        "//service/telemetry:metrics",
        "//tests/service/support:certificates",
    ],
)
