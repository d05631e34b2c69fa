cc_test(
    name = "key_file_test",
    srcs = ["key_file_test.cc"],
    deps = [
        "//cli/key_files",
        "//core:suite",
        "@env//:absl",
        "@env//:gtest_main",
    ],
)

cc_binary(
    name = "make_certificates",
    testonly = True,
    srcs = ["make_certificates.cc"],
    deps = ["//tests/service/support:certificates"],
)

sh_test(
    name = "cli_test",
    srcs = ["@env//:bin/python3"],
    args = [
        "-B",
        "-m",
        "tests.cli.cli_test",
    ],
    data = [
        "cli_test.py",
        ":make_certificates",
        "//cli:isokex",
        "//docs:cli.md",
        "//loadtest:processes",
        "//service:isokexd",
    ],
)
