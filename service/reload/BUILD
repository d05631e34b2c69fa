load("//tools/bazel:unit.bzl", "cc_unit")

# Nothing here links gRPC, so that reloads can be tested under ThreadSanitizer.
cc_unit(
    name = "reload",
    visibility = ["//service:above_reload"],
    deps = [
        "//base/net",
        "//service/policy",
        "//service/telemetry",
        "//service/tokens",
    ],
)
