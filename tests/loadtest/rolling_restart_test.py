"""Restarts two replicas behind HAProxy in turn, under load from callers that never retry."""

import contextlib
import os
import socket
import struct
import subprocess
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

from loadtest.k6 import Target, run_k6
from loadtest.processes import Process, Server, free_address, run_server
from loadtest.programs import ISOKEX, ISOKEXD, ROOT, installed
from loadtest.scenarios import Stage


def max_streams(address: str) -> int:
    """From the first frame of HTTP/2 that the server sends, which holds its settings."""
    host, port = address.split(":")
    with socket.create_connection((host, int(port))) as peer, peer.makefile("rb") as reply:
        peer.sendall(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + bytes.fromhex("000000040000000000"))
        settings = reply.read(int.from_bytes(reply.read(9)[:3]))
    return dict(struct.iter_unpack(">HI", settings))[3]


class RollingRestart(unittest.TestCase):
    def setUp(self) -> None:
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))
        self.isokex("keyring add keyring")

    def isokex(self, words: str) -> bytes:
        return subprocess.check_output([ISOKEX, *words.split()])

    def replica(self, address: str) -> Server:
        flags = [
            "--keyring=keyring",
            "--allow_anonymous",
            "--require_sealed_keys",
            "--max_queue_ms=60000",
        ]
        server = self.enterContext(
            run_server(ISOKEXD, f"--listen={address}", "--drain_seconds=3", *flags)
        )
        self.addCleanup(server.process.child.kill)  # Nobody needs its last drain.
        return server

    def test_a_key_sealed_by_one_opens_on_the_other(self) -> None:
        one, other = (
            f"--suite x-wing --server {self.replica(free_address()).address}" for _ in "ab"
        )
        made = self.isokex(f"generate {one} --seal --private-key-out key")
        self.assertEqual(self.isokex(f"public-key {other} --private-key key"), made)

    def start_proxy(self) -> tuple[Process, dict[str, str], dict[int, Server]]:
        addresses = {name: free_address() for name in ["FRONTEND", "REPLICA_1", "REPLICA_2"]}
        replicas = {number: self.replica(addresses[f"REPLICA_{number}"]) for number in (1, 2)}
        with mock.patch.dict(os.environ, addresses):
            command = [installed("haproxy"), "-db", "-n", "256", "-f", ROOT / "deploy/haproxy.cfg"]
            proxy = self.enterContext(Process(command))
        health = [ISOKEX, "health", "--server", addresses["FRONTEND"]]
        proxy.wait_until(
            lambda: subprocess.run(health, capture_output=True).returncode == 0, "start"
        )
        return proxy, addresses, replicas

    def test_the_proxy_allows_as_many_streams_as_a_replica(self) -> None:
        _, addresses, _ = self.start_proxy()
        self.assertEqual(max_streams(addresses["FRONTEND"]), max_streams(addresses["REPLICA_1"]))

    def test_no_exchange_fails(self) -> None:
        proxy, addresses, replicas = self.start_proxy()
        stage = Stage("restart", 30, 6, ("X_WING", "SIDH_P434"))
        for number, address in [(1, addresses["REPLICA_1"]), (2, addresses["REPLICA_2"])]:
            old = replicas[number]
            idle = old.operations()
            with ThreadPoolExecutor() as background:
                load = background.submit(
                    run_k6, Target(addresses["FRONTEND"], seal=True), [stage], None
                )
                proxy.wait_until(
                    lambda old=old, idle=idle: old.operations() > idle, "pass calls on"
                )
                self.assertEqual(old.process.stop(), 0)
                replicas[number] = self.replica(address)
                back = f"replica-{number} is UP"
                proxy.wait_until(lambda back=back: back in proxy.output(), "see the replica return")
                summary = load.result()
            self.assertEqual(summary.broken_thresholds(), [])
            print(f"{summary.value('right', stage):.0f} exchanges while replica {number} restarted")

        def both_serve() -> bool:
            self.isokex(f"demo --seal --server {addresses['FRONTEND']}")
            return all(map(Server.operations, replicas.values()))

        proxy.wait_until(both_serve, "use both new replicas")
