"""What the Python package and `isokex batch --lines` add to the core's time.

Usage: python3 benchmarks/front_ends.py PATH_OF_THE_COMMAND, with the package installed.
"""

import base64
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import isokex
from isokex._generated import abi
from isokex._local import c_request
from isokex._native import library
from isokex._operation import as_operation, request_of

CORES = len(os.sched_getaffinity(0))


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


class Decapsulation:
    def __init__(self, suite: str) -> None:
        self.client: Any = isokex.local()
        pair = self.client.generate_key_pair(suite=suite)
        sent = self.client.encapsulate(suite=suite, public_key=pair.public_key)
        self.fields: dict[str, Any] = {
            "suite": suite,
            "private_key": pair.private_key,
            "ciphertext": sent.ciphertext,
        }

    def seconds_in_the_core(self, count: int) -> float:
        """One call of the C library, with nothing of Python's for each request."""
        operation = as_operation({"decapsulate": self.fields})
        request = c_request(operation, request_of(operation))
        requests = (abi.isokex_request * count)(*[request] * count)
        responses = (abi.isokex_response * count)()
        run = library().isokex_run_batch
        seconds = seconds_of(lambda: run(self.client._transport, requests, responses, count))
        for response in responses:
            library().isokex_free_response(response)
        return seconds


def measure_python(calls: int = 20) -> None:
    subject = Decapsulation("x-wing")
    core, python = [], []
    for _ in range(500):
        # A batch would share its key and its lanes, which single calls cannot.
        core.append(sum(subject.seconds_in_the_core(1) for _ in range(calls)))
        python.append(
            seconds_of(lambda: [subject.client.decapsulate(**subject.fields) for _ in range(calls)])
        )
    added = (min(python) - min(core)) / calls
    print(f"X-Wing from Python: {1e6 * added:.1f} us more than {1e6 * min(core) / calls:.0f} us")


def measure_lines(command: str, suite: str, count: int, folder: Path) -> None:
    subject = Decapsulation(suite)
    (folder / "key").write_text(subject.fields["private_key"].hex())
    operation = {"ciphertext": base64.b64encode(subject.fields["ciphertext"]).decode()}
    with (folder / "in").open("w") as lines:
        for number in range(count):
            print(json.dumps({"id": str(number), "decapsulate": operation}), file=lines)
    # GNU time, since a child of this process would start out with all of its memory.
    batch = ["time", "--format=%M", "--output=peak", command, "batch", "--lines=in", "--out=out"]
    batch += [f"--suite={suite}", "--private-key=key"]
    ratios = []
    with ThreadPoolExecutor(CORES) as pool:
        for _ in range(7):
            (folder / "out").unlink(missing_ok=True)
            core = statistics.mean(pool.map(subject.seconds_in_the_core, [count // CORES] * CORES))
            whole = seconds_of(
                lambda: subprocess.run(batch, cwd=folder, check=True, capture_output=True)
            )
            ratios.append(core / whole)
    megabytes = int((folder / "peak").read_text()) / 1000
    print(f"{count} lines of {suite}: {statistics.median(ratios):.0%} of the core's rate", end="")
    print(f", in {megabytes:.0f} MB")


def main() -> None:
    measure_python()
    with tempfile.TemporaryDirectory() as folder:
        for suite, count in [("sike-p434", 10000), ("x-wing", 40000)]:
            measure_lines(str(Path(sys.argv[1]).resolve()), suite, count, Path(folder))


if __name__ == "__main__":
    main()
