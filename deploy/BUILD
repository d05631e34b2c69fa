# ./bazelw run //deploy:install -- PREFIX
# ./bazelw run //deploy:tarball -- FILE.tar.gz
# ./bazelw run //deploy:image -- FILE.tar
# ./bazelw run //deploy:native -- FOLDER, which the Python package's build runs
#
# Under --config=aarch64 they hold the library alone, and there is no image.
PROGRAMS = select({
    "@platforms//cpu:aarch64": [],
    "@platforms//cpu:x86_64": [
        "//cli:isokex",
        "//service:isokexd",
    ],
})

LIBRARY = [
    "//library/c:isokex.h",
    "//library/c:libisokex.so.1",
    "//proto:isokex/v1/key_exchange.proto",
] + select({
    "@platforms//cpu:aarch64": ["@aarch64//:licences"],
    "@platforms//cpu:x86_64": [],
})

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
        env = select({"@platforms//cpu:" + cpu: {"ISOKEX_CPU": cpu} for cpu in [
            "aarch64",
            "x86_64",
        ]}),
    )
    for name, contents in {
        "image": PROGRAMS,
        "install": PROGRAMS + LIBRARY,
        "native": LIBRARY,
        "tarball": PROGRAMS + LIBRARY,
    }.items()
]
