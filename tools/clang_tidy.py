"""Runs clang-tidy with the commands that Bazel compiles with.

Usage: clang_tidy.py CLANG_TIDY [PATH_PREFIX]...

It leaves those commands in compile_commands.json, which editors read too.
"""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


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


def main(clang_tidy: str, prefixes: list[str]) -> int:
    # For the generated headers.
    bazel("build", *bazel("query", 'kind("genrule", //...)').split())
    commands = compile_commands()
    database = [
        {"directory": str(ROOT), "file": source, "arguments": arguments}
        for source, arguments in commands.items()
    ]
    (ROOT / "compile_commands.json").write_text(json.dumps(database))

    def passes(source: str) -> bool:
        command = [clang_tidy, "--quiet", "-p", str(ROOT), source]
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
    sys.exit(main(sys.argv[1], sys.argv[2:]))
