"""Runs clang-tidy with the commands that Bazel compiles with.

Usage: clang_tidy.py CLANG_TIDY [PATH_PREFIX]...

It leaves those commands in compile_commands.json, which editors read too.
"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Parsing these takes half of the time of a file outside the core, so it is done once.
LARGE_HEADERS = [
    "absl/status/statusor.h",
    "absl/strings/str_format.h",
    "absl/strings/str_split.h",
    "gmock/gmock.h",
    "google/protobuf/generated_message_bases.h",
    "grpcpp/grpcpp.h",
    "nlohmann/json.hpp",
]


def bazel(*arguments: str) -> str:
    command = [str(ROOT / "bazelw"), *arguments, "--noshow_progress", "--ui_event_filters=-info"]
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def compile_commands() -> dict[str, list[str]]:
    """For each C++ file that is not generated, the first arguments that compile it."""
    graph = json.loads(bazel("aquery", 'mnemonic("CppCompile", //...)', "--output=jsonproto"))
    # Other repositories, such as CLI11's, are not under the checkout.
    base = bazel("info", "output_base").strip()
    commands: dict[str, list[str]] = {}
    for action in graph["actions"]:
        arguments = action["arguments"]
        source = arguments[arguments.index("-c") + 1]
        if source.endswith(".cc") and not source.startswith(("bazel-out/", "external/")):
            commands.setdefault(
                source, [f"{base}/{a}" if a.startswith("external/") else a for a in arguments]
            )
    return commands


def precompile(arguments: list[str], folder: Path) -> list[str]:
    """Returns the flags that give clang-tidy LARGE_HEADERS, compiled as `arguments` would."""
    header, compiled = folder / "large.h", folder / "large.pch"
    header.write_text("".join(f"#include <{name}>\n" for name in LARGE_HEADERS))
    common = [*arguments[: arguments.index("-MD")], "-fPIC", "-fpch-instantiate-templates"]
    subprocess.run([*common, "-xc++-header", "-c", header, "-o", compiled], check=True)
    # A file's level of optimisation must be the header's.
    return [f"--extra-arg={flag}" for flag in ["-O2", "-include-pch", compiled]]


def main(clang_tidy: str, prefixes: list[str], scratch: Path) -> int:
    # For the generated headers.
    bazel("build", *bazel("query", 'kind("genrule", //...)').split())
    commands = compile_commands()
    database = [
        {"directory": str(ROOT), "file": source, "arguments": arguments}
        for source, arguments in commands.items()
    ]
    (ROOT / "compile_commands.json").write_text(json.dumps(database))
    large_headers = precompile(commands["service/main.cc"], scratch)

    def passes(source: str) -> bool:
        command = [clang_tidy, "--quiet", "-p", str(ROOT), source]
        if not source.startswith("core/"):
            command += large_headers
        result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
        if result.returncode != 0:
            print(result.stdout or result.stderr, flush=True)
        return result.returncode == 0

    # A release's program stays as it was written, whatever checks are added later.
    editable = [s for s in commands if not s.startswith("tests/release/")]
    sources = sorted(s for s in editable if s.startswith(tuple(prefixes or [""])))
    if not sources:
        sys.exit(f"clang_tidy.py: Bazel compiles no file under {' or '.join(prefixes)}")
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        outcomes = list(pool.map(passes, sources))
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(sys.argv[1], sys.argv[2:], Path(folder)))
