"""Runs clang-tidy with the commands that Bazel compiles with.

Usage: clang_tidy.py CLANG_TIDY [PATH_PREFIX]...

A file that has passed is not checked again until it, a header that it includes, its command or the
checks change. The commands are left in compile_commands.json, which editors read too.
"""

import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LARGE_HEADERS = ROOT / "tools/bazel/precompiled.h"
INCLUDE = re.compile(r'^#include ["<](.*?)[">].*', re.MULTILINE)


@dataclass
class Unit:
    """What Bazel compiles at once: one file, or the files of a cc_unit."""

    files: list[str]
    flags: list[str]

    def header_flags(self) -> tuple[str, ...]:
        """Returns the flags that choose among LARGE_HEADERS, as in tools/bazel/clang.sh.tpl."""
        if "-DNOMINMAX" not in self.flags or any(map(re.compile("-m[af]").match, self.flags)):
            return ()
        chosen = re.compile("-(std=|fstack-protector|D(NDEBUG|NOMINMAX|GTEST_|PROTOBUF_))").match
        return tuple(sorted(set(filter(chosen, self.flags))))

    def joined(self) -> tuple[str, list[str]]:
        """Returns the files as one text, and the place that each of its lines came from.

        Some checks look only at the main file, and would pass over files that it includes.
        """
        lines: list[str] = []
        places: list[str] = []
        included: set[str] = set()
        for file in self.files:
            text = (ROOT / file).read_text()
            for number, line in enumerate(text.splitlines(), 1):
                repeated = (match := INCLUDE.match(line)) and match[1] in included
                lines.append("" if repeated else line)
                places.append(f"{file}:{number}")
            included.update(INCLUDE.findall(text))
        return "\n".join(lines) + "\n", places


def bazel(*arguments: str) -> str:
    command = [str(ROOT / "bazelw"), *arguments, "--noshow_progress", "--ui_event_filters=-info"]
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def compiled_units(clang: Path) -> list[Unit]:
    """Returns each unit of our own C++ once, with the first flags that compile it."""
    bazel("build", *bazel("query", 'kind("genrule|_unit_source", //...)').split())
    graph = json.loads(bazel("aquery", 'mnemonic("CppCompile", //...)', "--output=jsonproto"))
    # Other repositories, such as CLI11's, are not under the checkout.
    base = bazel("info", "output_base").strip()
    units: dict[str, Unit] = {}
    for action in graph["actions"]:
        arguments = [f"{base}/{a}" if a.startswith("external/") else a for a in action["arguments"]]
        # Bazel's compiler is a script that adds precompiled headers.
        arguments[0] = str(clang)
        source = arguments[arguments.index("-c") + 1]
        for option in ["-c", "-o", "-MF"]:
            del arguments[arguments.index(option) : arguments.index(option) + 2]
        arguments.remove("-MD")
        if source.endswith("_unit.cc"):
            files = INCLUDE.findall((ROOT / source).read_text())
            units.setdefault(source, Unit(files, arguments))
        elif source.endswith(".cc") and not source.startswith(("bazel-out/", "/")):
            units.setdefault(source, Unit([source], arguments))
    return list(units.values())


def precompile(clang: Path, flags: tuple[str, ...], folder: Path) -> list[str]:
    """Returns the flags that give clang-tidy LARGE_HEADERS, compiled with a unit's header_flags."""
    if not flags:
        return []
    compiled = folder / f"{hash(flags)}.pch"
    # Skipping the function bodies would be quicker, but hides needless copies from some checks.
    options = ["-O2", "-fPIC", *flags, "-fpch-instantiate-templates", "-xc++-header", "-c"]
    subprocess.run([clang, *options, LARGE_HEADERS, "-o", compiled], check=True)
    # A file's level of optimisation must be the header's.
    return ["-O2", "-include-pch", str(compiled)]


def fingerprint(unit: Unit, text: str) -> str:
    """Covers all that a verdict depends on. The compiler's path stands for its pinned headers."""
    command = [*unit.flags, "-MM", "-w", "-xc++", "-"]
    listing = subprocess.check_output(command, cwd=ROOT, input=text, text=True)
    inputs = {word for word in listing.split() if word != "\\" and not word.endswith(":")}
    # The path of another repository differs between checkouts, and its pins are in tools/env.
    flags = [flag.partition("/external/")[2] or flag for flag in unit.flags]
    digest = hashlib.sha256(json.dumps([flags, text]).encode())
    for name in [".clang-tidy", __file__, str(LARGE_HEADERS), *sorted(inputs)]:
        digest.update(hashlib.sha256((ROOT / name).read_bytes()).digest())
    return digest.hexdigest()


def main(clang_tidy: Path, prefixes: list[str], scratch: Path) -> int:
    clang = clang_tidy.with_name("clang")
    units = compiled_units(clang)
    database = [
        {"directory": str(ROOT), "file": file, "arguments": [*unit.flags, "-c", file]}
        for unit in units
        for file in unit.files
    ]
    (ROOT / "compile_commands.json").write_text(json.dumps(database))
    chosen = [unit for unit in units if unit.files[0].startswith(tuple(prefixes or [""]))]
    if not chosen:
        sys.exit(f"clang_tidy.py: Bazel compiles no file under {' or '.join(prefixes)}")
    kinds = {unit.header_flags() for unit in chosen}
    large_headers = {flags: precompile(clang, flags, scratch) for flags in kinds}
    passed = clang_tidy.parents[3] / "clang-tidy"  # This lies beside the environments.
    passed.mkdir(exist_ok=True)

    def passes(unit: Unit) -> bool:
        text, places = unit.joined()
        mark = passed / fingerprint(unit, text)
        if mark.exists():
            return True
        source = scratch / f"{mark.name}.cc"
        source.write_text(text)
        options = ["--quiet", "--config-file=.clang-tidy", str(source), "--"]
        command = [str(clang_tidy), *options, *unit.flags[1:], *large_headers[unit.header_flags()]]
        result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
        if result.returncode != 0:
            place = re.escape(str(source)) + r":(\d+)"
            found = result.stdout or result.stderr
            print(re.sub(place, lambda match: places[int(match[1]) - 1], found), flush=True)
            return False
        mark.touch()
        return True

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(passes, chosen))) else 1


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Path(sys.argv[1]), sys.argv[2:], Path(folder)))
