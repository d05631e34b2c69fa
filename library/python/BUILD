GENERATED = [
    "isokex/_generated/__init__.py",
    "isokex/_generated/abi.py",
    "isokex/_generated/api.py",
    "isokex/_generated/contract.json",
    "isokex/_generated/tables.py",
]

genrule(
    name = "generate",
    srcs = [
        "write_bindings.py",
        "//library/c:isokex.h",
        "//proto:isokex/v1/key_exchange.proto",
    ],
    outs = GENERATED,
    cmd = """
        BUF_CACHE_DIR=$(RULEDIR)/buf $(execpath @env//:bin/buf) build --as-file-descriptor-set \\
            --output=-#format=json $(execpath //proto:isokex/v1/key_exchange.proto) |
          $(execpath @env//:bin/python3) -B $(execpath write_bindings.py) \\
            $(execpath //library/c:isokex.h) $(RULEDIR)/isokex/_generated
    """,
    tools = [
        "@env//:bin/buf",
        "@env//:bin/python3",
    ],
)

genrule(
    name = "native",
    srcs = ["//library/c:libisokex.so.1"],
    outs = ["isokex/native/libisokex.so.1"],
    cmd = "cp $< $@",
)

# This is the package as tests import it from their runfiles. build_hook.py makes the wheel.
filegroup(
    name = "package",
    srcs = glob(["isokex/**/*.py"]) + GENERATED + [":native"],
    visibility = ["//:above_library"],
)
