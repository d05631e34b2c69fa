# The tests that need more than Bazel's sandbox. `./bazelw test //...` leaves them out.

# Each test has its tags, and the Debian packages that it installs.
SHIPPING = {
    "deploy/chart_test": (
        ["kubernetes"],
        [],
    ),
    "deploy/monitoring_test": (
        [],
        ["prometheus"],
    ),
    "deploy/runbook_test": (
        [],
        [],
    ),
    "examples/examples_test": (
        [],
        ["jq"],
    ),
    "examples/study_test": (
        [],
        ["python3-cypari2"],
    ),
    "interop/highctidh_test": (
        [],
        ["pkgconf"],
    ),
    "interop/retries_test": (
        [],
        [],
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
    "newcomer_test": (
        [
            "container",
            "k6",
        ],
        [
            "buildah",
            "libssl-dev",
            "pkgconf",
            "podman",
            "prometheus",
            "python3-venv",
            "runc",
            "sqlite3",
        ],
    ),
}

# These run in one process as newcomer_test, so that they share a clone and its packages.
IN_ONE_CLONE = [
    "tests/deploy/package_test.py",
    "tests/examples/manuals_test.py",
    "tests/library/python_test.py",
]

# These tell installers where their caches and registries are.
INHERITED = [
    "CARGO_HOME",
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
        args = (IN_ONE_CLONE if name == "newcomer_test" else ["tests/%s.py" % name]) + ["--"] + debian,
        data = [
            "//cli:isokex",
            "//examples/cpp:exchange",
            "//library/python:package",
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
