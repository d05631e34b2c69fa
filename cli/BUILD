cc_library(
    name = "key_file",
    srcs = ["key_file.cc"],
    hdrs = ["key_file.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//core:suite",
        "@env//:absl",
    ],
)

cc_binary(
    name = "isokex",
    srcs = glob(
        [
            "**/*.cc",
            "**/*.h",
        ],
        exclude = ["key_file.*"],
    ),
    visibility = ["//visibility:public"],
    deps = [
        ":key_file",
        "//core:suite",
        "//core/kat:nist_drbg",
        "//proto:health",
        "//proto:key_exchange",
        "//service/base:command_line",
        "//service/base:errors",
        "//service/base:spelling",
        "//service/base:text_file",
        "//service/base:version",
        "//service/handler",
        "//service/handler:methods",
        "//service/handler:suite_policy",
        "//service/handler:wire",
        "//service/sealing:keyring",
        "//service/sealing:sealed_key",
        "@env//:absl",
        "@env//:absl_log",
        "@env//:grpc",
        "@env//:json",
    ],
)
