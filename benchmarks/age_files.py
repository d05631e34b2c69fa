"""Times age on a large file, with a sealed key on a server and with a key of age's own.

Usage: python3 -m benchmarks.age_files [MEGABYTES]

Build //cli:isokex and //service:isokexd first.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from loadtest.processes import run_server
from loadtest.programs import ISOKEX, ISOKEXD, pinned

ROUNDS = 5


def main(folder: Path, megabytes: int) -> None:
    for name in ["isokex", "age-plugin-isokex"]:
        (folder / name).symlink_to(ISOKEX.resolve())
    variables = os.environ | {"PATH": f"{folder}:{pinned('age', 'age').parent}:{os.defpath}"}

    def seconds_of(script: str) -> float:
        start = time.perf_counter()
        subprocess.run(
            ["bash", "-eo", "pipefail", "-c", script], cwd=folder, env=variables, check=True
        )
        return time.perf_counter() - start

    seconds_of("isokex keyring add keyring >/dev/null")
    with run_server(ISOKEXD, f"--keyring={folder}/keyring") as server:
        seconds_of(f"""
            isokex generate --suite x-wing --private-key-out key --public-key-out pub
            isokex seal --private-key key --private-key-out sealed --server {server.address}
            isokex convert key --format age --out native
            isokex convert sealed --format age --server {server.address} --out plugin
            isokex convert pub --format age --out recipient
            head -c {megabytes}MB /dev/urandom >file
            age -R recipient -o file.age file
            age -d -i plugin file.age | cmp - file""")
        rounds = [
            [seconds_of(f"age -d -i {name} file.age >/dev/null") for name in ["native", "plugin"]]
            for _ in range(ROUNDS)
        ]
    native, plugin = map(statistics.median, zip(*rounds, strict=True))
    print(f"{megabytes} MB: age's own key {native:.2f} s, a sealed key {plugin:.2f} s")
    print(f"ratio {statistics.median(sealed / own for own, sealed in rounds):.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
