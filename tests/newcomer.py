"""What a new user has: the manuals, and a clone of the last commit."""

import atexit
import functools
import os
import re
import shutil
import subprocess
import sys
import tempfile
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


@functools.cache
def home() -> Path:
    """Returns the new user's home. It lies in the cache, so that WITHOUT_BUILD hides it."""
    folder = tempfile.mkdtemp(prefix="newcomer-", dir=CACHE)
    atexit.register(shutil.rmtree, folder)
    return Path(folder)


@functools.cache
def clone() -> Path:
    """Returns the one clone that the tests of a process share, and with it one Bazel server."""
    folder = home() / "isokex"
    subprocess.run(["git", "clone", "--quiet", ROOT.as_uri(), folder], check=True)
    atexit.register(run_script, "./bazelw clean --expunge", folder)
    return folder


_packed: set[str] = set()


def run_at_home(script: str) -> str:
    """Runs a manual's block in the clone, but skips what an earlier block has already packed."""
    pinned("packaging", "patchelf")  # Installers' settings are in the real home.
    lines = [line.partition(" #")[0].strip() for line in script.splitlines()]
    new = [line for line in lines if line not in _packed]
    printed = run_script("\n".join(new), clone(), HOME=str(home()))
    _packed.update(line for line in new if line.startswith("./bazelw run //deploy:"))
    return printed
