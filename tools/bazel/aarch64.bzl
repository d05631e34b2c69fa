"""A toolchain and the core's libraries for aarch64, installed only under --config=aarch64.

The linker, the C library and GoogleTest's sources are Debian's g++-aarch64-linux-gnu and googletest.
"""

load(":install.bzl", "install")

def _aarch64(ctx):
    target = install(ctx, "aarch64")
    host = ctx.getenv("ISOKEX_LIBRARIES")
    ctx.symlink(host + "/include/nlohmann", "json/nlohmann")
    for part in ["googlemock", "googletest"]:
        ctx.symlink("/usr/src/googletest/" + part, part)
    libraries = [file.basename for file in ctx.path(target + "/lib").readdir()]
    ctx.template("BUILD", ctx.attr._template, {
        "\"{absl}\"": repr([
            "-l:" + library
            for library in sorted(libraries)
            if library.startswith("libabsl_") and library.endswith(".so")
        ]),
        "{host}": host,
        "{target}": target,
    })

aarch64 = repository_rule(
    implementation = _aarch64,
    attrs = {
        "_template": attr.label(default = "//tools/bazel:aarch64.BUILD.tpl"),
    },
)
