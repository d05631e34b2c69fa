# ./bazelw run //deploy:install -- PREFIX
# ./bazelw run //deploy:tarball -- FILE.tar.gz
# ./bazelw run //deploy:image -- FILE.tar
# ./bazelw run //deploy:native -- FOLDER, which the Python package's build runs
PROGRAMS = [
    "//cli:isokex",
    "//service:isokexd",
]

LIBRARY = [
    "//library/c:isokex.h",
    "//library/c:libisokex.so.1",
    "//proto:isokex/v1/key_exchange.proto",
]

[
    sh_binary(
        name = name,
        srcs = ["@env//:bin/python3"],
        args = [
            "deploy/package.py",
            name,
        ],
        data = glob(["*.py"]) + [
            "Containerfile",
            "@aws_lc//:LICENSE",
        ] + contents,
    )
    for name, contents in {
        "image": PROGRAMS,
        "install": PROGRAMS + LIBRARY,
        "native": LIBRARY,
        "tarball": PROGRAMS + LIBRARY,
    }.items()
]
