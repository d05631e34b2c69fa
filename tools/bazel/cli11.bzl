"""The headers of CLI11, the parser of flags, installed only when a target needs them."""

load(":install.bzl", "install")

_BUILD = """
cc_library(
    name = "cli11",
    hdrs = glob(["include/CLI/**"]),
    includes = ["include"],
    visibility = ["@//base/flags:__pkg__"],
)
"""

def _cli11(ctx):
    ctx.symlink(install(ctx, "cli11") + "/include/CLI", "include/CLI")
    ctx.file("BUILD", _BUILD)

cli11 = repository_rule(implementation = _cli11)
