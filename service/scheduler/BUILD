load("//tools/bazel:unit.bzl", "cc_unit")

# No gRPC and no absl::Mutex here: the prebuilt ones do not work under ThreadSanitizer.
cc_unit(
    name = "scheduler",
    visibility = ["//service:above_scheduler"],
    deps = [
        "//core:suite",
        "//core/engine",
        "@env//:absl",
    ],
)
