# These count work under qemu, with --config=aarch64. docs/performance.md has the commands.
package(default_testonly = True)

[
    cc_binary(
        name = name,
        srcs = [name + ".cc"],
        data = ["//tests/aarch64:plugin_for_qemu"],
        env = {"QEMU_PLUGIN": "$(rootpath //tests/aarch64:plugin_for_qemu)"},
        target_compatible_with = ["@platforms//cpu:aarch64"],
        deps = deps + [
            "//benchmarks:requests",
            "//tests/aarch64:tracing",
        ],
    )
    for name, deps in {
        "kernels": [
            "//core/sidh/primes:p434_arm64",
            "//core/sidh/primes:p751_arm64",
        ],
        "operations": [],
    }.items()
]
