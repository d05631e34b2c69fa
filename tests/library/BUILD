cc_test(
    name = "c_test",
    srcs = ["c_test.cc"],
    deps = [
        "//library/c:api",
        "//tests/service/support:scratch_folder",
        "@env//:gtest_main",
    ],
)

cc_binary(
    name = "print_costs",
    testonly = True,
    srcs = ["print_costs.cc"],
    deps = ["//proto/mapping"],
)

# connect() needs gRPC from PyPI, so python_test.py tests it, among //tests:shipping.
[
    sh_test(
        name = name,
        srcs = ["@env//:bin/python3"],
        args = [
            "-B",
            "-m",
            "tests.library." + name,
        ],
        data = [
            name + ".py",
            "client_checks.py",
            "local_case.py",
            ":print_costs",
            "//cli:isokex",
            "//docs:python.md",
            "//library/python:package",
        ],
        env = {"PYTHONPATH": "library/python"},
    )
    for name in [
        "local_test",
        "streams_test",
        "study_test",
    ]
]

sh_test(
    name = "migrate_test",
    srcs = ["@env//:bin/python3"],
    args = [
        "-B",
        "-m",
        "tests.library.migrate_test",
    ],
    data = [
        "migrate_case.py",
        "migrate_test.py",
        "//cli:isokex",
        "//library/python:package",
    ],
    env = {"PYTHONPATH": "library/python"},
)
