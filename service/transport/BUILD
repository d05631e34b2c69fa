package(default_visibility = ["//service:above_transport"])

cc_library(
    name = "tls_files",
    srcs = ["tls_files.cc"],
    hdrs = ["tls_files.h"],
    deps = [
        "//service/base:errors",
        "@env//:absl",
        "@env//:ssl",
    ],
)

# The only files of the server that include gRPC.
cc_library(
    name = "grpc_server",
    srcs = [
        "grpc_server.cc",
        "rpc_service.cc",
        "rpc_service.h",
    ],
    hdrs = ["grpc_server.h"],
    deps = [
        ":tls_files",
        "//proto:health",
        "//service/call",
        "//service/config:options",
        "@env//:absl",
        "@env//:grpc_reflection",
    ],
)
