load("//tools/bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "policy",
    visibility = ["//service:above_policy"],
    deps = [
        "//proto:policy",
        "//proto/mapping",
    ],
)
