package(default_visibility = ["//service:above_telemetry"])

cc_library(
    name = "log",
    srcs = ["log.cc"],
    hdrs = ["log.h"],
    deps = [
        "//service/base:token_bucket",
        "@env//:absl",
        "@env//:absl_log",
        "@env//:spdlog",
    ],
)

cc_library(
    name = "metrics",
    srcs = [
        "metrics.cc",
        "process_metrics.cc",
    ],
    hdrs = [
        "metrics.h",
        "process_metrics.h",
        "scrape.h",
    ],
    deps = [
        "//core:suite",
        "//service/sealing:keyring",
        "@env//:absl",
        "@env//:prometheus",
    ],
)
