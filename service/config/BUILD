package(default_visibility = ["//service:above_config"])

cc_library(
    name = "listen_address",
    srcs = ["listen_address.cc"],
    hdrs = ["listen_address.h"],
    deps = ["@env//:absl"],
)

cc_library(
    name = "options",
    srcs = [
        "flags.cc",
        "options.cc",
    ],
    hdrs = [
        "flags.h",
        "options.h",
    ],
    deps = [
        "//core:suite",
        "//service/base:command_line",
        "//service/base:errors",
        "//service/base:text_file",
        "//service/config:listen_address",
        "//service/handler:suite_policy",
        "//service/policy:caller_policy",
        "//service/telemetry:log",
        "@env//:absl",
    ],
)
