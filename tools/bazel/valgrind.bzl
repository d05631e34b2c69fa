"""Valgrind and its headers, installed only when a target needs them."""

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
    ctx.watch(ctx.attr._pins)
    result = ctx.execute([ctx.workspace_root.get_child("tools/env/install.sh"), "valgrind"])
    if result.return_code:
        fail(result.stderr)
    for path in ["bin/valgrind", "include/valgrind"]:
        ctx.symlink(result.stdout.strip() + "/" + path, path)
    ctx.file("BUILD", _BUILD)

valgrind = repository_rule(
    implementation = _valgrind,
    attrs = {"_pins": attr.label(default = "//tools/env:valgrind.txt")},
)
