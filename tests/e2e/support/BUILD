package(
    default_testonly = True,
    default_visibility = [
        "//benchmarks:__subpackages__",
        "//tests:__subpackages__",
    ],
)

cc_library(
    name = "server_process",
    srcs = ["server_process.cc"],
    hdrs = ["server_process.h"],
    data = ["//service:isokexd"],
    deps = [
        ":tcp_connection",
        "//tests/service/support:scratch_folder",
        "@env//:absl",
    ],
)

cc_library(
    name = "tcp_connection",
    srcs = ["tcp_connection.cc"],
    hdrs = ["tcp_connection.h"],
    deps = ["@env//:absl"],
)

cc_library(
    name = "http2_frames",
    hdrs = ["http2_frames.h"],
    deps = ["@env//:absl"],
)

# Hides gRPC's headers, which are slow to compile, from the tests.
cc_library(
    name = "client",
    srcs = ["client.cc"],
    hdrs = ["client.h"],
    deps = [
        "//base/process",
        "//core:suite",
        "//proto:health_grpc",
        "//proto/mapping",
        "@env//:absl",
        "@env//:grpc",
    ],
)

cc_library(
    name = "known_callers",
    hdrs = ["known_callers.h"],
    deps = [
        ":client",
        "//tests/service/support:certificates",
        "//tests/service/support:operations",
        "//tests/service/support:scratch_folder",
        "@env//:gtest",
    ],
)

cc_library(
    name = "audit_lines",
    hdrs = ["audit_lines.h"],
    deps = [
        ":server_process",
        "@env//:json",
    ],
)
