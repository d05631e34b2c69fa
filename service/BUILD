package_group(
    name = "users",
    packages = [
        "//benchmarks/...",
        "//cli/...",
        "//service/...",
        "//tests/...",
    ],
)

cc_library(
    name = "call",
    srcs = ["call.cc"],
    hdrs = ["call.h"],
    visibility = [":users"],
    deps = [
        "//core:suite",
        "//service/handler",
        "//service/handler:wire",
        "//service/scheduler",
        "//service/scheduler:byte_budget",
        "//service/telemetry:log",
        "//service/telemetry:metrics",
        "@env//:absl",
    ],
)

cc_library(
    name = "server",
    srcs = ["server.cc"],
    hdrs = ["server.h"],
    deps = [
        ":call",
        "//core:suite",
        "//service/base:version",
        "//service/config:file_watcher",
        "//service/config:options",
        "//service/handler",
        "//service/scheduler",
        "//service/scheduler:byte_budget",
        "//service/scheduler:cpu_count",
        "//service/scheduler:wakeup_policy",
        "//service/telemetry:log",
        "//service/telemetry:metrics",
        "//service/transport:grpc_server",
        "//service/transport:tls_files",
        "@env//:absl",
    ],
)

cc_binary(
    name = "isokexd",
    srcs = ["main.cc"],
    visibility = ["//visibility:public"],
    deps = [
        ":server",
        "//service/base:version",
        "//service/config:options",
        "//service/telemetry:log",
        "@env//:absl",
    ],
)
