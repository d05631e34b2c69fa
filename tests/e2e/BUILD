# Each test starts real servers on loopback. They assert on what happens, never on how fast.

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
    "@env//:gtest_main",
]

[
    cc_test(
        name = name,
        srcs = [name + ".cc"],
        deps = _DEPS,
    )
    for name in [
        "callers_test",
        "overload_test",
        "sealing_test",
        "shutdown_test",
    ]
]

cc_test(
    name = "memory_test",
    srcs = ["memory_test.cc"],
    # A sanitizer's own memory counts as the server's.
    tags = ["unsanitized"],
    deps = _DEPS,
)

cc_test(
    name = "api_test",
    srcs = ["api_test.cc"],
    data = ["@env//:bin/grpcurl"],
    env = {"GRPCURL": "$(rootpath @env//:bin/grpcurl)"},
    deps = _DEPS,
)

cc_test(
    name = "audit_test",
    srcs = ["audit_test.cc"],
    deps = _DEPS + ["@env//:json"],
)

cc_test(
    name = "connections_test",
    srcs = ["connections_test.cc"],
    deps = _DEPS + [
        "//proto:health",
        "//proto:reflection",
    ],
)

cc_test(
    name = "startup_test",
    srcs = ["startup_test.cc"],
    deps = _DEPS + ["//base/process"],
)

cc_test(
    name = "telemetry_test",
    srcs = ["telemetry_test.cc"],
    data = ["//docs:operations.md"],
    deps = _DEPS + ["@env//:json"],
)

cc_test(
    name = "tls_test",
    srcs = ["tls_test.cc"],
    deps = _DEPS + ["@env//:ssl"],
)
