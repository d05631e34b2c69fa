filegroup(
    name = "processes",
    srcs = [
        "certificates.py",
        "processes.py",
    ],
    visibility = ["//tests:__subpackages__"],
)
