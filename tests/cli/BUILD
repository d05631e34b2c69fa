cc_binary(
    name = "make_certificates",
    testonly = True,
    srcs = ["make_certificates.cc"],
    deps = ["//tests/service/support:certificates"],
)

[
    sh_test(
        name = name,
        srcs = ["@env//:bin/python3"],
        args = [
            "-B",
            "-m",
            "tests.cli." + name,
        ] + (["$(rootpath @env//:bin/openssl)"] if name == "key_containers_test" else []),
        data = [
            name + ".py",
            "case.py",
            ":make_certificates",
            "//cli:isokex",
            "//docs:cli.md",
            "//docs:migration.md",
            "//loadtest:processes",
            "//service:isokexd",
            "@env//:bin/openssl",
        ],
    )
    for name in [
        "cli_test",
        "key_containers_test",
        "lines_test",
    ]
]
