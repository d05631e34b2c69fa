load("//tools/bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "tokens",
    implementation_deps = ["@jwt_cpp"],
    visibility = ["//service:above_tokens"],
    deps = [
        "//service/policy",
        "//service/scheduler",
    ],
)
