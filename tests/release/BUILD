# Holds the code to what was released. See README.md.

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
            "programs.py",
            "//cli:isokex",
            "//loadtest:processes",
            "//service:isokexd",
            "@env//:bin/grpcurl",
            "@env//:bin/openssl",
        ],
    )
    for name in [
        "keys_test",
    ]
]
