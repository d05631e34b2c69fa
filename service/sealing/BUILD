package(default_visibility = ["//service:above_sealing"])

cc_library(
    name = "keyring",
    srcs = ["keyring.cc"],
    hdrs = ["keyring.h"],
    deps = [
        "//core:suite",
        "//service/base:errors",
        "//service/base:text_file",
        "@env//:absl",
    ],
)

cc_library(
    name = "sealed_key",
    srcs = ["sealed_key.cc"],
    hdrs = ["sealed_key.h"],
    deps = [
        ":keyring",
        "//core:suite",
        "//core/primitives",
        "@env//:absl",
    ],
)
