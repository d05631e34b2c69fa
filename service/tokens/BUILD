load("//tools/bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "tokens",
    implementation_deps = ["@jwt_cpp"],
    visibility = ["//service:above_tokens"],
    deps = [
        "//core/primitives",
        "//service/policy",
        "//service/scheduler",
    ],
)
