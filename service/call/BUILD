cc_library(
    name = "call",
    srcs = ["call.cc"],
    hdrs = ["call.h"],
    visibility = ["//service:above_call"],
    deps = [
        "//core:suite",
        "//service/handler",
        "//service/handler:wire",
        "//service/scheduler",
        "//service/scheduler:byte_budget",
        "//service/telemetry:log",
        "//service/telemetry:metrics",
        "@env//:absl",
    ],
)
