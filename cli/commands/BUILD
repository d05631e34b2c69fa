load("//tools/bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "commands",
    visibility = ["//cli:above_commands"],
    deps = [
        "//cli/age",
        "//cli/batch",
        "//core/kat:nist_drbg",
        "//operations/study",
    ],
)
