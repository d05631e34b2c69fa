package(default_visibility = ["//service:users"])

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
        "//service/base:text_file",
        "//service/handler:suite_policy",
        "//service/telemetry:log",
        "//service/transport:allowed_clients",
        "//service/transport:listen_address",
        "@env//:absl",
    ],
)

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
