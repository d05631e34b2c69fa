package(default_visibility = ["//service:above_transport"])

cc_library(
    name = "memory_guard",
    srcs = ["memory_guard.cc"],
    hdrs = ["memory_guard.h"],
    deps = [
        "//service/telemetry:metrics",
        "@env//:absl",
    ],
)

cc_library(
    name = "process_limits",
    srcs = ["process_limits.cc"],
    hdrs = ["process_limits.h"],
    deps = [
        ":memory_guard",
        "//service/base:cgroup",
        "//service/config:options",
        "//service/telemetry:metrics",
        "@env//:absl",
    ],
)

cc_library(
    name = "reflection",
    srcs = ["reflection.cc"],
    hdrs = ["reflection.h"],
    deps = [
        "//core:suite",
        "//proto:health",
        "//proto:reflection",
        "//service/handler:wire",
        "@env//:absl",
        "@env//:protobuf",
    ],
)

# The only target of the server that links gRPC.
cc_library(
    name = "grpc_server",
    srcs = [
        "accepted_sockets.cc",
        "accepted_sockets.h",
        "call_gate.h",
        "connection_shares.cc",
        "connection_shares.h",
        "grpc_server.cc",
        "health_service.cc",
        "health_service.h",
        "identity.cc",
        "identity.h",
        "key_exchange_service.cc",
        "key_exchange_service.h",
        "limits.cc",
        "limits.h",
        "probe_port.cc",
        "probe_port.h",
        "receiver.cc",
        "receiver.h",
        "room_check.cc",
        "room_check.h",
        "rpc.cc",
        "rpc.h",
    ],
    hdrs = ["grpc_server.h"],
    deps = [
        ":memory_guard",
        ":reflection",
        "//proto:health",
        "//service/base:cgroup",
        "//service/base:errors",
        "//service/base:pushback",
        "//service/call",
        "//service/config:options",
        "//service/policy:caller_policy",
        "//service/reload:tls_files",
        "//service/scheduler:share",
        "@env//:absl",
        "@env//:grpc",
    ],
)
