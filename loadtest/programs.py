"""Where the programs are that load tests and deployment tests run."""

import functools
import json
import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Under a Bazel test, its runfiles.
BUILT = Path(os.environ.get("ISOKEX_PROGRAMS", ROOT / "bazel-bin"))
ISOKEX = BUILT / "cli/isokex"
ISOKEXD = BUILT / "service/isokexd"


@functools.cache
def pinned(environment: str, program: str) -> Path:
    """A program of tools/env/ENVIRONMENT.txt, installed on first use."""
    prefix = subprocess.check_output([ROOT / "tools/env/install.sh", environment], text=True)
    return Path(prefix.strip(), "bin", program)


@functools.cache
def suite_kinds() -> dict[str, str]:
    """Each suite's kind, such as "kem", by its name."""
    listed = json.loads(subprocess.check_output([ISOKEX, "suites", "--json"]))["suites"]
    return {suite["suite"]: suite["kind"] for suite in listed}


def installed(program: str) -> str:
    """A program of the system's, whose Debian package has the same name."""
    found = shutil.which(program) or shutil.which(program, path="/usr/sbin")
    if found is None:
        raise RuntimeError(f"{program} is not on the PATH (Debian: apt install {program})")
    return found
