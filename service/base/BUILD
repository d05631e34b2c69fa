package(default_visibility = ["//service:above_base"])

cc_library(
    name = "cgroup",
    srcs = ["cgroup.cc"],
    hdrs = ["cgroup.h"],
    deps = [
        ":text_file",
        "@env//:absl",
    ],
)

cc_library(
    name = "command_line",
    srcs = ["command_line.cc"],
    hdrs = ["command_line.h"],
    implementation_deps = ["@cli11"],
    deps = [
        ":errors",
        ":spelling",
        "@env//:absl",
    ],
)

cc_library(
    name = "errors",
    hdrs = ["errors.h"],
    deps = [
        "//core:suite",
        "@env//:absl",
    ],
)

cc_library(
    name = "openssl_setup",
    hdrs = ["openssl_setup.h"],
    deps = ["@env//:crypto"],
)

cc_library(
    name = "spelling",
    hdrs = ["spelling.h"],
    deps = ["@env//:absl"],
)

cc_library(
    name = "text_file",
    srcs = ["text_file.cc"],
    hdrs = ["text_file.h"],
    deps = [
        ":errors",
        "//core:suite",
        "@env//:absl",
    ],
)

cc_library(
    name = "token_bucket",
    hdrs = ["token_bucket.h"],
)

cc_library(
    name = "version",
    hdrs = ["version.h"],
)

cc_library(
    name = "pushback",
    srcs = ["pushback.cc"],
    hdrs = ["pushback.h"],
    deps = [
        "//core:suite",
        "@env//:absl",
    ],
)
