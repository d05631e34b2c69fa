"""Child processes that serve on loopback, and that end with the block that started them."""

import contextlib
import random
import re
import socket
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

# Far longer than a healthy start needs, even on a crowded machine.
PATIENCE_SECONDS = 120


def fetch(url: str) -> bytes:
    """Past any proxy that the environment names."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(url, timeout=60) as reply:
        return bytes(reply.read())


class Process(contextlib.AbstractContextManager["Process"]):
    def __init__(self, command: Sequence[str | Path]) -> None:
        self.name = Path(command[0]).name
        self._log = tempfile.NamedTemporaryFile(prefix="isokex-", suffix=".log")  # noqa: SIM115
        self.child = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=self._log, stderr=subprocess.STDOUT
        )

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._log.close()

    def output(self) -> str:
        return Path(self._log.name).read_text(errors="replace")

    def wait_until(self, condition: Callable[[], object], what: str) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            if self.child.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{self.name} did not {what}:\n{self.output()[-2000:]}")
            time.sleep(0.1)

    def stop(self) -> int:
        self.child.terminate()
        try:
            return self.child.wait(timeout=40)
        except subprocess.TimeoutExpired:
            self.child.kill()
            return self.child.wait()


class Server:
    def __init__(self, process: Process) -> None:
        serving = re.compile(r'serving listen="([^"]+)" metrics_listen="([^"]*)".*\n')
        process.wait_until(lambda: serving.search(process.output()), "start")
        self.process = process
        self.address: str
        self.metrics: str
        self.address, self.metrics = serving.findall(process.output())[0]

    def operations(self) -> int:
        page = fetch(f"http://{self.metrics}/metrics")
        return sum(
            map(int, re.findall(rb"isokex_operation_duration_seconds_count{.*} (\d+)", page))
        )


@contextlib.contextmanager
def run_server(program: str | Path, *flags: str) -> Iterator[Server]:
    """An isokexd, by default on ports that the system chooses."""
    named = {flag.partition("=")[0] for flag in flags}
    ports = [
        f"{flag}=127.0.0.1:0" for flag in ("--listen", "--metrics_listen") if flag not in named
    ]
    with Process([program, *ports, *flags]) as process:
        yield Server(process)


_ports = iter(range(random.randrange(20000, 31000), 32000))


def free_address() -> str:
    """Below the ports that outgoing connections take, so it stays free across a restart."""
    for port in _ports:
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return f"127.0.0.1:{port}"
    raise RuntimeError("no port is free")
