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

sh_test(
    name = "keys_test",
    srcs = ["@env//:bin/python3"],
    args = [
        "-B",
        "-m",
        "tests.release.keys_test",
    ],
    data = glob(["*.*.*/**"]) + [
        "keys_test.py",
        "programs.py",
        "//cli:isokex",
        "//loadtest:processes",
        "//service:isokexd",
        "@env//:bin/openssl",
    ],
)
