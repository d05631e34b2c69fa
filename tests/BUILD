# The tests that need more than Bazel's sandbox. `./bazelw test //...` leaves them out.

# Each with its tags, and with the Debian packages that it installs.
SHIPPING = {
    "deploy/chart_test": (
        ["kubernetes"],
        [],
    ),
    "deploy/monitoring_test": (
        [],
        ["prometheus"],
    ),
    "deploy/package_test": (
        ["container"],
        [
            "buildah",
            "libssl-dev",
            "pkgconf",
            "podman",
            "runc",
        ],
    ),
    "examples/examples_test": (
        [],
        ["jq"],
    ),
    "examples/manuals_test": (
        [
            "container",
            "k6",
        ],
        [
            "buildah",
            "prometheus",
        ],
    ),
    "interop/highctidh_test": (
        [],
        [],
    ),
    "interop/retries_test": (
        [],
        [],
    ),
    "library/python_test": (
        [],
        ["python3-venv"],
    ),
    "loadtest/capacity_test": (
        [],
        [],
    ),
    "loadtest/rolling_restart_test": (
        ["k6"],
        ["haproxy"],
    ),
    "loadtest/scenarios_test": (
        ["k6"],
        ["prometheus"],
    ),
}

# What tells installers where their caches and registries are.
INHERITED = [
    "CURL_CA_BUNDLE",
    "GOFLAGS",
    "GOPROXY",
    "GOSUMDB",
    "HOME",
    "HTTPS_PROXY",
    "HTTP_PROXY",
    "ISOKEX_CACHE",
    "MAMBA_ROOT_PREFIX",
    "NO_PROXY",
    "PATH",
    "PIP_CERT",
    "PIP_FIND_LINKS",
    "PIP_INDEX_URL",
    "REQUESTS_CA_BUNDLE",
    "SSL_CERT_DIR",
    "SSL_CERT_FILE",
    "XDG_CACHE_HOME",
    "http_proxy",
    "https_proxy",
    "no_proxy",
]

[
    sh_test(
        name = name,
        timeout = "eternal",
        srcs = ["shipping.sh"],
        args = ["tests/%s.py" % name] + debian,
        data = [
            "//cli:isokex",
            "//examples/cpp:exchange",
            "//service:isokexd",
        ],
        env_inherit = INHERITED,
        tags = tags + [
            "exclusive",
            "external",
            "local",
            "manual",
        ],
    )
    for name, (tags, debian) in SHIPPING.items()
]

test_suite(
    name = "shipping",
    tags = ["manual"],
    tests = SHIPPING.keys(),
)

[
    test_suite(
        name = tag,
        tags = [
            "manual",
            tag,
        ],
        tests = SHIPPING.keys(),
    )
    for tag in [
        "container",
        "k6",
        "kubernetes",
    ]
]
