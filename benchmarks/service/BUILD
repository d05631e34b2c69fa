cc_binary(
    name = "loopback",
    testonly = True,
    srcs = [
        "bench.cc",
        "bench.h",
        "loopback.cc",
        "neighbours.cc",
        "neighbours.h",
    ],
    data = [":echo_server"],
    deps = [
        "//core:suite",
        "//proto/mapping",
        "//tests/e2e/support:client",
        "//tests/e2e/support:server_process",
        "//tests/service/support:operations",
        "@env//:absl",
    ],
)

cc_binary(
    name = "echo_server",
    testonly = True,
    srcs = ["echo_server.cc"],
    deps = ["@env//:grpc"],
)
