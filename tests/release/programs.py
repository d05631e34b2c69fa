"""Runs isokex and isokexd, of this checkout or of a release, for the tests of this folder."""

import contextlib
import json
import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from loadtest.processes import Process

HERE = Path(__file__).absolute().parent
RELEASES = sorted(path.parent for path in HERE.glob("*/keyring"))

# A bazel-bin folder. Under Bazel, a test's own folder has the same layout.
BINARIES = Path(os.environ.get("ISOKEX_BINARIES", ".")).absolute()
ISOKEX = BINARIES / "cli/isokex"
ISOKEXD = BINARIES / "service/isokexd"
# Bazel puts the pinned openssl here. Without Bazel it comes from the PATH.
os.environ["PATH"] = f"{Path('external/env/bin').absolute()}:{os.environ['PATH']}"

# The subject alternative name of each certificate.
NAMES = {
    "server": "DNS:server.test",
    "dns": "DNS:client.test",
    "uri": "URI:spiffe://example/Web",
    "stranger": "DNS:stranger.test",
}
ANY_PORTS = ["--listen=127.0.0.1:0", "--metrics_listen=127.0.0.1:0", "--log_format=json"]
TLS = ["--tls_cert=server.crt", "--tls_key=server.key", "--tls_client_ca=clients.crt"]
MUTUAL_TLS = [*TLS, "--allowed_clients=Client.Test,spiffe://example/Web"]
# Files in these formats do not name their suite.
BARE_FORMATS = ("hex", "base64", "raw")


@contextlib.contextmanager
def scratch_folder() -> Iterator[None]:
    """Changes to a new folder that holds NAME.crt and NAME.key for each of NAMES."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, alternative in NAMES.items():
            command = (
                "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
                f" -subj /CN={name} -addext subjectAltName={alternative}"
                f" -out {name}.crt -keyout {name}.key"
            )
            subprocess.run(command.split(), check=True, capture_output=True)
        # Each certificate is its own authority.
        Path("clients.crt").write_text("".join(Path(f"{name}.crt").read_text() for name in NAMES))
        yield


def run(*words: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(words, input="", capture_output=True, text=True, timeout=120)


def isokex(*words: str | Path) -> str:
    """The output of a command that must succeed."""
    done = run(ISOKEX, *words)
    if done.returncode != 0:
        raise RuntimeError(f"isokex {words} exited {done.returncode}: {done.stderr}")
    return done.stdout


def batch(operations: Sequence[Any], *flags: str | Path) -> list[Any]:
    """The response to each operation, or its Failure."""
    Path("batch.in").write_text(json.dumps({"operations": operations}))
    Path("batch.out").unlink(missing_ok=True)
    done = run(ISOKEX, "batch", "batch.in", "--out=batch.out", *flags)
    if not Path("batch.out").exists():
        raise RuntimeError(f"isokex batch exited {done.returncode}: {done.stderr}")
    results = json.loads(Path("batch.out").read_text())["results"]
    return [response for result in results for response in result.values()]


class Server(Process):
    """An isokexd that logs in JSON, and that ends with the block that started it."""

    def __init__(self, *flags: str) -> None:
        super().__init__([ISOKEXD, *flags])
        try:
            self.serving = self.wait_for("serving")
        except BaseException:
            self.stop()
            raise

    def __enter__(self) -> "Server":
        return self

    def log(self) -> list[dict[str, str]]:
        return [json.loads(line) for line in self.output().split("\n")[:-1] if line[:1] == "{"]

    def wait_for(self, message: str) -> dict[str, str]:
        """The first line of the log whose message starts so."""

        def found() -> list[dict[str, str]]:
            return [line for line in self.log() if line["message"].startswith(message)]

        self.wait_until(found, f"log '{message}'")
        return found()[0]

    def called_by(self, client: str) -> list[str]:
        """The flags with which isokex calls a server that has TLS."""
        return (
            f"--server {self.serving['listen']} --tls-ca server.crt --tls-server-name server.test"
            f" --tls-cert {client}.crt --tls-key {client}.key"
        ).split()
