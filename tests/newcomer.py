"""What a new user has: the manuals, and a clone of the last commit."""

import contextlib
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from loadtest.programs import ROOT, pinned

CACHE = pinned("tools", "python3").parents[3]
HIDE = 'for folder in "$0" "$1"; do mount -t tmpfs none "$folder"; done; exec "${@:2}"'
# Runs a command where this checkout and the whole cache are empty folders.
WITHOUT_BUILD = [
    "unshare",
    "--map-root-user",
    "--mount",
    "--wd=/",
    "bash",
    "-ec",
    HIDE,
    ROOT,
    CACHE,
]


def blocks(page: str) -> list[str]:
    return re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def users_variables() -> dict[str, str]:
    """With Python, Go and buf on the PATH, and nothing of the Bazel test that runs us."""
    first = f"{Path(sys.executable).parent}:{pinned('go', 'go').parent}"
    ours = ("GOROOT", "ISOKEX_PROGRAMS", "RUNFILES_", "TEST_")
    return {name: value for name, value in os.environ.items() if not name.startswith(ours)} | {
        "CGO_ENABLED": "0",
        "GOTOOLCHAIN": "local",
        "ISOKEX_CACHE": str(CACHE),
        "PATH": f"{first}:{os.environ['PATH']}:{pinned('tools', 'buf').parent}",
    }


def run_script(script: str, folder: Path, **variables: str) -> str:
    command = ["bash", "-ec", script]
    return subprocess.check_output(
        command, cwd=folder, env=users_variables() | variables, text=True
    )


@contextlib.contextmanager
def fresh_clone() -> Iterator[Path]:
    """Afterwards it is gone, and so is all that Bazel built in it."""
    with tempfile.TemporaryDirectory() as folder:
        clone = Path(folder, "isokex")
        subprocess.run(["git", "clone", "--quiet", ROOT.as_uri(), clone], check=True)
        try:
            yield clone
        finally:
            run_script("./bazelw clean --expunge", clone)
