"""AWS-LC's libcrypto, which cargo builds from the crate aws-lc-sys."""

# Its headers are <openssl/...> too. The stripped prefix becomes an -I flag, which comes before the
# compiler's own path to OpenSSL. Its symbols have a prefix, so both libraries link into one program.
_BUILD = """
cc_library(
    name = "aws_lc",
    srcs = ["libaws_lc.a"],
    hdrs = glob(["include/openssl/**"]),
    strip_include_prefix = "include",
    visibility = [
        "@//benchmarks:__pkg__",
        "@//core/primitives:__pkg__",
    ],
)

exports_files(["LICENSE"])
"""

_RECIPE = ["aws_lc/Cargo.toml", "aws_lc/Cargo.lock", "aws_lc/build.sh", "rust.txt", "libraries.txt"]

def _aws_lc(ctx):
    folder = ctx.workspace_root.get_child("tools/env")
    for file in _RECIPE:
        ctx.watch(folder.get_child(file))
    result = ctx.execute([folder.get_child("aws_lc/build.sh")], timeout = 3600)
    if result.return_code:
        fail(result.stderr)
    prefix = result.stdout.strip()
    for part in ["include", "lib/libaws_lc.a", "LICENSE"]:
        ctx.symlink(prefix + "/" + part, part.rpartition("/")[2])
    ctx.file("BUILD", _BUILD)

aws_lc = repository_rule(implementation = _aws_lc)
