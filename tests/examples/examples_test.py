"""Runs the examples and docs/api.md against real servers. Needs the Python example's packages."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc

from loadtest.certificates import self_signed
from loadtest.processes import Server, run_server
from loadtest.programs import BUILT, ISOKEX, ISOKEXD, ROOT, pinned
from tests.newcomer import blocks, users_variables


class OverloadedReplica(grpc.GenericRpcHandler):
    calls = 0

    def service(self, _: grpc.HandlerCallDetails) -> grpc.RpcMethodHandler:
        return grpc.unary_unary_rpc_method_handler(self.refuse)

    def refuse(self, _: bytes, context: grpc.ServicerContext) -> None:
        self.calls += 1
        context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, "full")


class Examples(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def check(self, *example: str | Path) -> None:
        def run(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
            return subprocess.run([*example, *arguments], capture_output=True, text=True)

        keyring = f"--keyring={self.folder}/keyring"
        subprocess.run([ISOKEX, "keyring", "add", self.folder / "keyring"], check=True)
        replicas = [self.enterContext(run_server(ISOKEXD, keyring)) for _ in range(2)]
        overloaded = OverloadedReplica()
        mock = grpc.server(ThreadPoolExecutor(1), [overloaded])
        port = mock.add_insecure_port("127.0.0.1:0")
        mock.start()
        self.addCleanup(mock.stop, 0)

        # Calls go only to replicas that have connected, so one run may not reach all three.
        target = f"ipv4:{replicas[0].address},{replicas[1].address},127.0.0.1:{port}"
        for _ in range(30):
            refused = overloaded.calls
            done = run(target)
            if (
                done.returncode == 0
                and overloaded.calls > refused
                and all(map(Server.operations, replicas))
            ):
                break
        else:
            self.fail(f"no run succeeded after a refusal, on both replicas: {done.stderr}")
        agreed = "both sides hold the same 32-byte secret\n"
        self.assertEqual(done.stdout, f"X-Wing: {agreed}CTIDH: {agreed}")

        certificate, key = self_signed(pinned("libraries", "openssl"), self.folder, "localhost")
        tls = [f"--tls_cert={certificate}", f"--tls_key={key}"]
        client = self_signed(pinned("libraries", "openssl"), self.folder, "client")
        with run_server(
            ISOKEXD, *tls, f"--tls_client_ca={client[0]}", keyring, "--require_sealed_keys"
        ) as server:
            self.assertEqual(run(server.address, certificate, *client).stdout, done.stdout)
            self.assertEqual(run(server.address, certificate).returncode, 1)
        with run_server(ISOKEXD, "--suites=sidh-p434") as server:
            failed = run(server.address)
            self.assertEqual(failed.returncode, 1)
            self.assertIn("X_WING", failed.stderr)

    def test_python(self) -> None:
        outputs = ["--python_out=examples/python", "--grpc_python_out=examples/python"]
        protoc = [sys.executable, "-m", "grpc_tools.protoc", "-Iproto", *outputs]
        subprocess.run([*protoc, "isokex/v1/key_exchange.proto"], cwd=ROOT, check=True)
        self.check(sys.executable, ROOT / "examples/python/exchange.py")

    def test_go(self) -> None:
        go = pinned("go", "go")
        for step in [
            ["generate", "main.go"],
            ["build", "-buildvcs=false", "-o", self.folder / "exchange"],
        ]:
            subprocess.run([go, *step], cwd=ROOT / "examples/go", env=users_variables(), check=True)
        self.check(self.folder / "exchange")

    def test_cpp(self) -> None:
        self.check(BUILT / "examples/cpp/exchange")

    def test_the_manual_calls_every_rpc(self) -> None:
        script = "".join(blocks("docs/api.md"))
        contract = (ROOT / "proto/isokex/v1/key_exchange.proto").read_text()
        self.assertEqual(
            set(re.findall(r"call (\w+)", script)), set(re.findall(r"rpc (\w+)", contract))
        )
        keyring = self.folder / "keyring"
        subprocess.run([ISOKEX, "keyring", "add", keyring], check=True)
        path = f"{os.environ['PATH']}:{pinned('tools', 'grpcurl').parent}"
        with run_server(ISOKEXD, f"--keyring={keyring}") as server:
            variables = {"PATH": path, "SERVER": server.address}
            subprocess.run(
                ["bash", "-eo", "pipefail", "-c", script],
                env=variables,
                check=True,
                stdout=subprocess.DEVNULL,
            )
