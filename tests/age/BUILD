sh_test(
    name = "plugin_test",
    srcs = ["@env//:bin/python3"],
    args = [
        "-B",
        "-m",
        "unittest",
        "tests.age.plugin_test",
    ],
    data = [
        "plugin_test.py",
        "//cli:isokex",
        "//docs:age.md",
        "//loadtest:processes",
        "//service:isokexd",
        "@age",
        "@env//:bin/openssl",
    ] + glob(["stored/*"]),
)
