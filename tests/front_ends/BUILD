cc_binary(
    name = "c_front_end",
    testonly = True,
    srcs = [
        "c_front_end.c",
        "//library/c:isokex.h",
        "//library/c:libisokex.so.1",
    ],
)

sh_test(
    name = "agreement_test",
    srcs = ["@env//:bin/python3"],
    args = [
        "-B",
        "-m",
        "tests.front_ends.agreement_test",
    ],
    data = [
        "agreement_test.py",
        "cases.py",
        "revoked.py",
        ":c_front_end",
        "//cli:isokex",
        "//library/python:package",
        "//loadtest:processes",
        "//service:isokexd",
        "@env//:bin/grpcurl",
    ],
    env = {
        "GRPCURL": "$(rootpath @env//:bin/grpcurl)",
        "PYTHONPATH": "library/python",
    },
)

exports_files(["addresses.txt"])
