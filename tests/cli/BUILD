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
            ":make_certificates",
            "//cli:isokex",
            "//docs:pages",
            "//loadtest:processes",
            "//service:isokexd",
            "@env//:bin/openssl",
        ] + glob(
            ["*.py"],
            exclude = ["*_test.py"],
        ),
    )
    for name in [file.removesuffix(".py") for file in glob(["*_test.py"])]
]
