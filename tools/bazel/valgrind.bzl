"""Valgrind and its headers, installed only when a target needs them."""

load(":install.bzl", "install")

_BUILD = """
exports_files(["bin/valgrind"])

cc_library(
    name = "headers",
    hdrs = glob(["include/valgrind/*.h"]),
    includes = ["include"],
    visibility = ["//visibility:public"],
)
"""

def _valgrind(ctx):
    prefix = install(ctx, "valgrind")
    for path in ["bin/valgrind", "include/valgrind"]:
        ctx.symlink(prefix + "/" + path, path)
    ctx.file("BUILD", _BUILD)

valgrind = repository_rule(implementation = _valgrind)
