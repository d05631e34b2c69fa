load("//tools/bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "audit",
    visibility = ["//service:above_audit"],
    deps = [
        "//base/files",
        "//service/telemetry",
    ],
)
