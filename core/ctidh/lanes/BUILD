package(default_visibility = ["//core:above_ctidh"])

# The templates over a back end.
cc_library(
    name = "lanes",
    hdrs = glob(["*.h"]),
    deps = [
        "//core/ctidh:border",
        "//core/curve",
    ],
)

exports_files(["instance.cc"])
