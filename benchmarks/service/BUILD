cc_binary(
    name = "loopback",
    testonly = True,
    srcs = [
        "bench.cc",
        "bench.h",
        "loopback.cc",
    ],
    deps = [
        "//core:suite",
        "//service/handler",
        "//service/handler:wire",
        "//tests/e2e/support:client",
        "//tests/e2e/support:server_process",
        "//tests/service/support:operations",
        "@env//:absl",
    ],
)
