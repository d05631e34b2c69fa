load(":headers.bzl", "backend_fields", "backend_names")

package(default_visibility = ["//core:above_backends"])

backend_names(name = "names")

backend_fields(name = "fields")

cc_library(
    name = "selection",
    hdrs = ["selection.h"],
)
