# Holds the code to what was released. See README.md.

[
    cc_test(
        name = source.removesuffix(".cc"),
        size = "small",
        srcs = [source],
        deps = ["//core:suite"],
    )
    for source in glob(["*/suite_program.cc"])
]

sh_test(
    name = "contract_test",
    size = "small",
    srcs = ["contract_test.sh"],
    args = ["$(rootpath @env//:bin/buf)"],
    data = glob(["*/contract.json"]) + [
        "//:buf.yaml",
        "//proto:sources",
        "@env//:bin/buf",
    ],
)

[
    sh_test(
        name = name,
        srcs = ["@env//:bin/python3"],
        args = [
            "-B",
            "-m",
            "tests.release." + name,
        ],
        data = glob(["*.*.*/**"]) + [
            name + ".py",
            "interface.py",
            "programs.py",
            "//cli:isokex",
            "//loadtest:processes",
            "//service:isokexd",
            "@env//:bin/grpcurl",
            "@env//:bin/openssl",
        ],
    )
    for name in [
        "interface_test",
        "keys_test",
        "spellings_test",
    ]
]
