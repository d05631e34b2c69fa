cc_library(
    name = "bench",
    testonly = True,
    srcs = ["bench.cc"],
    hdrs = ["bench.h"],
    deps = [
        "//benchmarks:timings",
        "//core:suite",
        "//proto/mapping",
        "//tests/e2e/support:client",
        "//tests/e2e/support:server_process",
        "//tests/service/support:operations",
        "@env//:absl",
    ],
)

cc_binary(
    name = "loopback",
    testonly = True,
    srcs = [
        "loopback.cc",
        "neighbours.cc",
        "neighbours.h",
    ],
    data = [":echo_server"],
    deps = [":bench"],
)

cc_binary(
    name = "tokens",
    testonly = True,
    srcs = ["tokens.cc"],
    deps = [
        ":bench",
        "//service/tokens",
        "//tests/service/support:token_issuer",
    ],
)

cc_binary(
    name = "echo_server",
    testonly = True,
    srcs = ["echo_server.cc"],
    deps = ["@env//:grpc"],
)
