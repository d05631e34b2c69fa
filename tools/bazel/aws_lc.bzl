"""AWS-LC's libcrypto, which cargo builds from the crate aws-lc-sys."""

load(":install.bzl", "run_recipe")

# Its headers are <openssl/...> too. The stripped prefix becomes an -I flag, which comes before the
# compiler's own path to OpenSSL. Its symbols have a prefix, so both libraries link into one program.
_BUILD = """
cc_library(
    name = "aws_lc",
    srcs = ["libaws_lc.a"],
    hdrs = glob(["include/openssl/**"]),
    strip_include_prefix = "include",
    visibility = ["//visibility:public"],
)

exports_files(["LICENSE"])
"""

_CHOICE = """
[
    alias(
        name = name,
        actual = select({
            "@platforms//cpu:" + cpu: "@aws_lc_%s//:%s" % (cpu, name)
            for cpu in ["aarch64", "x86_64"]
        }),
        visibility = users,
    )
    for name, users in {
        "LICENSE": ["@//deploy:__pkg__"],
        "aws_lc": ["@//benchmarks:__pkg__", "@//core/primitives:__pkg__"],
    }.items()
]
"""

_RECIPE = ["aws_lc/Cargo.toml", "aws_lc/Cargo.lock", "aarch64.txt", "aarch64/flags.sh", "rust.txt", "libraries.txt"]

def _build(ctx):
    prefix = run_recipe(ctx, ["aws_lc/build.sh", ctx.attr.cpu], _RECIPE)
    for part in ["include", "libaws_lc.a", "LICENSE"]:
        ctx.symlink(prefix + "/" + part, part)
    ctx.file("BUILD", _BUILD)

_for_cpu = repository_rule(_build, attrs = {"cpu": attr.string()})

def _choose(ctx):
    ctx.file("BUILD", _CHOICE)

_choice = repository_rule(_choose)

def aws_lc(name):
    """Defines the repository `name`, which builds the library only for the CPU that needs it."""
    _choice(name = name)
    for cpu in ["aarch64", "x86_64"]:
        _for_cpu(name = "aws_lc_" + cpu, cpu = cpu)
