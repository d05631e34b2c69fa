# The bytes of key files, apart from the command so that tests and fuzzers can link them.
cc_library(
    name = "key_files",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//cli:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//core:suite",
        "//core/engine",
        "//service/base:errors",
        "@env//:absl",
        "@env//:crypto",
    ],
)
