# ./bazelw run //deploy:install -- PREFIX
# ./bazelw run //deploy:tarball -- FILE.tar.gz
# ./bazelw run //deploy:image -- FILE.tar
[
    sh_binary(
        name = name,
        srcs = ["@env//:bin/python3"],
        args = [
            "deploy/package.py",
            name,
        ],
        data = [
            "Containerfile",
            "licences.py",
            "oci_archive.py",
            "package.py",
            "//cli:isokex",
            "//service:isokexd",
        ],
    )
    for name in [
        "image",
        "install",
        "tarball",
    ]
]
