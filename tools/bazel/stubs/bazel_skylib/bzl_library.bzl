"""What Bazel's built-in rules load from Skylib. Nothing here builds such a target."""

def bzl_library(name, **_kwargs):
    native.filegroup(name = name)
