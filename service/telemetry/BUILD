load("//tools/bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "telemetry",
    implementation_deps = ["@env//:json"],
    visibility = ["//service:above_telemetry"],
    deps = [
        "//keys",
        "@env//:absl_log",
        "@env//:prometheus",
        "@env//:spdlog",
    ],
)
