genrule(
    name = "generate",
    srcs = glob(["*.py"]),
    outs = ["adx.S"],
    cmd = "$(location @env//:bin/python3) -B $(location generate.py) > $@",
    tools = ["@env//:bin/python3"],
)

cc_library(
    name = "asm",
    srcs = ["adx.S"],
    hdrs = ["adx.h"],
    visibility = ["//core:above_asm"],
)
