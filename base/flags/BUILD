load("//tools/bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "flags",
    implementation_deps = [
        "@cli11",
        "@env//:json",
    ],
    visibility = ["//:above_base"],
    deps = ["//base"],
)
