load("//tools/bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "call",
    visibility = ["//service:above_call"],
    deps = [
        "//service/audit",
        "//service/policy",
        "//service/scheduler",
        "//service/tokens",
    ],
)
