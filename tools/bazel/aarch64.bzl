"""A toolchain for aarch64 and what the library links there, installed only under --config=aarch64."""

load(":install.bzl", "install", "run_recipe")

_OPENSSL = """
cc_library(
    name = "crypto",
    srcs = ["libcrypto.a"],
    hdrs = glob(["include/**"]),
    includes = ["include"],
    visibility = ["//visibility:public"],
)

exports_files(["LICENSE.txt"])
"""

def _write_toolchain(ctx):
    host = ctx.getenv("ISOKEX_LIBRARIES")
    prefix = install(ctx, "aarch64")
    abseil = run_recipe(ctx, ["aarch64/abseil.sh"], ["aarch64/abseil.txt"])
    for source, name in {
        abseil: "abseil",
        host + "/include/nlohmann": "json/nlohmann",
    }.items():
        ctx.symlink(source, name)
    ctx.template("qemu.sh", ctx.attr._qemu, {"{prefix}": prefix})
    ctx.template("BUILD", ctx.attr._template, {
        "{flags}": run_recipe(ctx, ["aarch64/flags.sh"]),
        "{host}": host,
        "{prefix}": prefix,
    })

_toolchain = repository_rule(
    implementation = _write_toolchain,
    attrs = {
        "_qemu": attr.label(default = "//tools/bazel:qemu.sh.tpl"),
        "_template": attr.label(default = "//tools/bazel:aarch64.BUILD.tpl"),
    },
)

def _build_openssl(ctx):
    inputs = ["aarch64.txt", "aarch64/Cargo.lock", "aarch64/flags.sh", "libraries.txt"]
    prefix = run_recipe(ctx, ["aarch64/openssl.sh"], inputs)
    for part in ["include", "libcrypto.a", "LICENSE.txt"]:
        ctx.symlink(prefix + "/" + part, part)
    ctx.file("BUILD", _OPENSSL)

_openssl = repository_rule(_build_openssl)

def aarch64(name):
    """Defines the repository `name`, which builds OpenSSL only for the targets that link it."""
    _toolchain(name = name)
    _openssl(name = "aarch64_openssl")
