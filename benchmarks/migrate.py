"""Measures isokex-migrate: its rate against the core's, or its memory on a long table.

Usage: python3 benchmarks/migrate.py rate [ROUNDS] | memory [ROWS], with the package installed.

A rate is given in two ways. One compares the whole command with a run of the bare C library. The
other is the share of all cores' time that the command itself spends in that library, which is
steadier on a machine whose speed varies.
"""

import base64
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import isokex
from isokex._generated import abi
from isokex._local import c_recipient, c_request
from isokex._native import library
from isokex._operation import as_operation, request_of

CORES = len(os.sched_getaffinity(0))
REQUESTS_AT_ONCE = 128
# This is the command, which also prints the CPU time of its calls of the C library.
TIMED_COMMAND = """
import sys, time
from isokex._local import _Engine
from isokex._migrate import command
def timed(*arguments, run=_Engine._run):
    start = time.thread_time()
    run(*arguments)
    times.append(time.thread_time() - start)
times, _Engine._run = [], timed
code = command.run(sys.argv[1:])
print(sum(times))
sys.exit(code)
"""


class Move:
    """Writes the keys and a table into the folder. A row's cost does not depend on its bytes."""

    def __init__(self, folder: Path, old_suite: str, new_suite: str, rows: int) -> None:
        client: Any = isokex.local()
        self.client, self.folder, self.rows = client, folder, rows
        old, new = client.generate_key_pair(old_suite), client.generate_key_pair(new_suite)
        isokex.save_key(folder / "old", old.private_key, suite=old_suite, half="private")
        isokex.save_key(folder / "new", new.public_key, suite=new_suite, half="public")
        if old_suite.startswith("sike"):
            ciphertext = client.encapsulate(old_suite, old.public_key).ciphertext
        else:
            ciphertext = client.encrypt(old_suite, old.public_key, bytes(32)).ciphertext
        cell = base64.b64encode(ciphertext).decode()
        with (folder / "table").open("w") as table:
            table.write("id,ciphertext\n")
            table.writelines(f"{number},{cell}\n" for number in range(rows))
        fields = {
            "private_key": isokex.load_key(folder / "old"),
            "ciphertext": ciphertext,
            "new_public_key": isokex.load_key(folder / "new"),
            "new_aad": b"12345",
        }
        self.operation = as_operation({"reencrypt": fields})

    def seconds_in_the_core(self, rows: int) -> float:
        """This times only the calls of the C library."""
        count, fields = REQUESTS_AT_ONCE, request_of(self.operation)
        requests = (abi.isokex_request * count)(*[c_request(self.operation, fields)] * count)
        recipients = (abi.isokex_recipient * count)(*[c_recipient(fields)] * count)
        responses, seconds = (abi.isokex_response * count)(), 0.0
        for _ in range(rows // count):
            start = time.perf_counter()
            if library().isokex_reencrypt(
                self.client._transport, requests, recipients, responses, count
            ):
                sys.exit("the core refused a request")
            seconds += time.perf_counter() - start
            for response in responses:
                library().isokex_free_response(response)
        return seconds

    def run(self) -> tuple[float, float, float]:
        """Returns the command's seconds, their share in the C library, and its peak in MB."""
        (self.folder / "out").unlink(missing_ok=True)
        # GNU time, since a child of this process would start out with all of its memory.
        command = ["time", "--format=%M", "--output=peak", sys.executable, "-c", TIMED_COMMAND]
        command += ["table", "--column=ciphertext", "--new-aad-column=id"]
        command += ["--private-key=old", "--to=new", "--out=out"]
        start = time.perf_counter()
        done = subprocess.run(command, cwd=self.folder, check=True, capture_output=True)
        seconds = time.perf_counter() - start
        in_core = float(done.stdout.split()[-1])
        kibibytes = int((self.folder / "peak").read_text())
        return seconds, in_core / CORES / seconds, kibibytes * 1024 / 1e6


def measure_rate(rounds: int = 5) -> None:
    for suite, pieces in [("sike-p434", 96), ("x-wing", 1024)]:
        each = pieces * REQUESTS_AT_ONCE
        with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(CORES) as pool:
            move = Move(Path(folder), suite, "x-wing", each * CORES)
            ratios, shares = [], []
            for _ in range(rounds):
                core = statistics.mean(pool.map(move.seconds_in_the_core, [each] * CORES))
                whole, share, megabytes = move.run()
                shares.append(share)
                ratios.append(core / whole)
        print(
            f"{move.rows} rows from {suite} to x-wing on {CORES} cores, in {whole:.1f} s and"
            f" {megabytes:.0f} MB: {statistics.median(ratios):.0%} of the core's rate"
            f" ({min(ratios):.0%} to {max(ratios):.0%}),"
            f" {statistics.median(shares):.0%} of the time in it"
        )


def measure_memory(rows: int = 1_000_000) -> None:
    with tempfile.TemporaryDirectory() as folder:
        seconds, share, megabytes = Move(Path(folder), "x-wing", "x-wing", rows).run()
    print(f"{rows} rows of x-wing on {CORES} cores: {megabytes:.0f} MB", end="")
    print(f", in {seconds:.0f} s, {share:.0%} of the time in the core")


if __name__ == "__main__":
    if sys.argv[1:2] not in (["rate"], ["memory"]):
        sys.exit(__doc__)
    (measure_rate if sys.argv[1] == "rate" else measure_memory)(*map(int, sys.argv[2:]))
