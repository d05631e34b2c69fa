# Nothing here links gRPC, so that reloads can be tested under ThreadSanitizer.
package(default_visibility = ["//service:above_reload"])

cc_library(
    name = "file_watcher",
    srcs = ["file_watcher.cc"],
    hdrs = ["file_watcher.h"],
    deps = [
        "//core:suite",
        "//service/base:text_file",
        "@env//:absl",
    ],
)

cc_library(
    name = "tls_files",
    srcs = ["tls_files.cc"],
    hdrs = ["tls_files.h"],
    deps = [
        "//service/base:errors",
        "@env//:absl",
        "@env//:ssl",
    ],
)

cc_library(
    name = "reloader",
    srcs = ["reloader.cc"],
    hdrs = ["reloader.h"],
    deps = [
        ":file_watcher",
        ":tls_files",
        "//service/base:errors",
        "//service/handler",
        "//service/policy:caller_policy",
        "//service/policy:policy_file",
        "//service/sealing:keyring",
        "//service/telemetry:log",
        "//service/telemetry:metrics",
        "@env//:absl",
    ],
)
