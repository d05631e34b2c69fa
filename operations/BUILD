load("//tools/bazel:unit.bzl", "cc_unit")

# The one way through for every front end. It knows nothing of protobuf.
cc_unit(
    name = "operations",
    visibility = ["//:above_operations"],
    deps = [
        "//keys",
    ],
)
