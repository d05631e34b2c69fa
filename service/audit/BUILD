package(default_visibility = ["//service:above_audit"])

cc_library(
    name = "audit_log",
    srcs = [
        "audit_file.cc",
        "audit_lines.cc",
        "audit_log.cc",
    ],
    hdrs = [
        "audit_file.h",
        "audit_lines.h",
        "audit_log.h",
    ],
    deps = [
        "//core:suite",
        "//service/telemetry:log",
        "@env//:absl",
    ],
)
