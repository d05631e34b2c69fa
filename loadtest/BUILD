filegroup(
    name = "processes",
    srcs = ["processes.py"],
    visibility = ["//tests:__subpackages__"],
)
