load("//tools/bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "policy",
    implementation_deps = ["@env//:json"],
    visibility = ["//service:above_policy"],
    deps = [
        "//proto:policy",
        "//proto/mapping",
    ],
)
