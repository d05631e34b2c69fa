package(default_visibility = ["//service:users"])

cc_library(
    name = "allowed_clients",
    srcs = ["allowed_clients.cc"],
    hdrs = ["allowed_clients.h"],
    deps = ["@env//:absl"],
)

cc_library(
    name = "listen_address",
    srcs = ["listen_address.cc"],
    hdrs = ["listen_address.h"],
    deps = ["@env//:absl"],
)

cc_library(
    name = "tls_files",
    srcs = ["tls_files.cc"],
    hdrs = ["tls_files.h"],
    deps = [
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
        "//service:call",
        "//service/config:options",
        "@env//:absl",
        "@env//:grpc_reflection",
    ],
)
