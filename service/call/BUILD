cc_library(
    name = "call",
    srcs = [
        "call.cc",
        "call_audit.cc",
        "call_audit.h",
    ],
    hdrs = [
        "call.h",
        "origin.h",
    ],
    visibility = ["//service:above_call"],
    deps = [
        "//core:suite",
        "//service/audit:audit_log",
        "//service/base:pushback",
        "//service/handler",
        "//service/handler:caller",
        "//service/handler:key_fingerprint",
        "//service/handler:wire",
        "//service/policy:caller_policy",
        "//service/scheduler",
        "//service/scheduler:byte_budget",
        "//service/telemetry:log",
        "//service/telemetry:metrics",
        "@env//:absl",
    ],
)
