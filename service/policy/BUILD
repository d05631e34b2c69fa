package(default_visibility = ["//service:above_policy"])

cc_library(
    name = "caller_policy",
    srcs = ["caller_policy.cc"],
    hdrs = ["caller_policy.h"],
    deps = [
        "//service/base:errors",
        "//service/handler:caller",
        "@env//:absl",
    ],
)

cc_library(
    name = "policy_file",
    srcs = ["policy_file.cc"],
    hdrs = ["policy_file.h"],
    deps = [
        ":caller_policy",
        "//proto:policy",
        "//service/base:errors",
        "//service/base:spelling",
        "//service/base:text_file",
        "//service/handler:methods",
        "//service/handler:suite_policy",
        "@env//:absl",
        "@env//:protobuf",
    ],
)
