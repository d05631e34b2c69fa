"""Instruments one instance of the templates under --config=sanitize.

The primes and back ends share their code, so a few stand for all. The flags are those of .bazelrc,
which can pick files but not targets.
"""

SANITIZED = select({
    "//tools/bazel:sanitize": ["-O1", "-fsanitize=address", "-fsanitize=undefined", "-fsanitize=fuzzer-no-link", "-fno-sanitize-recover=all", "-fno-sanitize-coverage=stack-depth", "-DNDEBUG_SANITIZER", "-fprofile-instr-generate=/dev/null", "-mllvm", "-runtime-counter-relocation", "-fcoverage-mapping", "-fcoverage-compilation-dir=."],
    "//conditions:default": [],
})
