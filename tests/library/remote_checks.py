"""Usage: python -m tests.library.remote_checks ADDRESS CA_FILE CERT_FILE KEY_FILE

Tests connect() of the installed package, on a server and on mocks. python_test.py runs it.
"""

import socket
import subprocess
import sys
import threading
import time
import unittest
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import isokex
from isokex._channel import is_on_this_machine
from isokex._grpc_transport import _message

from tests.front_ends.cases import check, outcome_of, table
from tests.library.client_checks import ClientChecks

ADDRESS, CA, CERT, KEY = (sys.argv.pop(1) for _ in range(4))
TLS = {"tls_ca": CA, "tls_cert": CERT, "tls_key": KEY}

# This forks three times, with or without a call in another thread, and prints what each child saw.
FORKS = f"""
import os, signal, sys, threading, time, isokex
connect = lambda: isokex.connect({ADDRESS!r}, **{TLS!r})
client = connect()
client.generate_key_pair("x-wing")
for _ in range(3):
    slow = [isokex.GenerateKeyPair("ctidh-2048")] * 2 * (sys.argv[1] == "busy")
    results = []
    worker = threading.Thread(target=lambda: results.extend(client.batch(slow)))
    worker.start()
    time.sleep(0.05)
    if (child := os.fork()) == 0:
        signal.alarm(60)
        for each in [client, connect()]:
            try:
                print(len(each.generate_key_pair("x25519").public_key))
            except isokex.IsokexError as error:
                print(error.reason)
            each.close()
        sys.exit()
    assert os.waitpid(child, 0)[1] == 0
    worker.join()
    assert len(results) == len(slow) and all(results)
    client.generate_key_pair("x-wing")
"""


class Remote(unittest.TestCase, ClientChecks):
    def setUp(self) -> None:
        self.client = self.enterContext(isokex.connect(ADDRESS, **TLS))

    def test_it_answers_as_local_does(self) -> None:
        local = isokex.local(keyring="keyring")
        cases = table(local)
        operations = [{case.name: case.fields} for case in cases]

        def alone(operation: dict) -> object:
            try:
                return self.client.run(operation)
            except isokex.IsokexError as error:
                return error.with_traceback(None)

        results = {
            "local": local.batch(operations),
            "batch": self.client.batch(operations),
            "run": map(alone, operations),
        }
        check(self, cases, {name: list(map(outcome_of, each)) for name, each in results.items()})
        self.assertEqual(self.client.list_suites(), local.list_suites())

    def test_it_does_not_ignore_a_stream(self) -> None:
        error = self.refusal(self.client.generate_key_pair, "x25519", random=bytes)
        self.assertIn("random needs local()", error.message)

    def test_no_batch_is_too_large_for_the_server(self) -> None:
        key = self.client.generate_key_pair("ml-kem-1024").public_key
        for operation in [
            isokex.Encapsulate("ml-kem-1024", key, derive={"length": 1024}),
            isokex.Encrypt("ml-kem-1024", key, bytes(2600)),
        ]:
            self.assertTrue(all(self.client.batch([operation] * 1024)))

    def test_a_wrong_setting_is_named_at_once(self) -> None:
        self.assertRaisesRegex(
            ValueError, "tls_key", isokex.connect, ADDRESS, **TLS | {"tls_cert": CA}
        )
        self.assertRaisesRegex(ValueError, "unprotected", isokex.connect, "0.0.0.0:0")
        self.assertRaises(TypeError, isokex.connect, "0.0.0.0:0", allow_plaintext="no")
        for wrong in [{"tls_ca": CERT}, {"tls_server_name": "other"}]:
            with isokex.connect(ADDRESS, **TLS | wrong, timeout=1e6) as client:
                self.assertRegex(self.refusal(client.list_suites).message, "(?i)verif")

    def test_loopback_is_what_it_is_for_the_command(self) -> None:
        _, *lines = Path("tests/front_ends/addresses.txt").read_text().splitlines()
        for verdict, address in map(str.split, lines):
            self.assertEqual(is_on_this_machine(address), verdict == "loopback", address)

    def test_files_that_windows_saved_work(self) -> None:
        for encoding in ["utf-8-sig", "utf-16"]:
            for name, path in TLS.items():
                text = f"Café\n{Path(path).read_text()}"
                Path(name).write_text(text, encoding, newline="\r\n")
            with isokex.connect(ADDRESS, **{name: name for name in TLS}) as client:
                self.assertTrue(client.generate_key_pair("x25519"))
        Path("tls_ca").write_text("")
        self.assertRaisesRegex(ValueError, "tls_ca", isokex.connect, ADDRESS, tls_ca="tls_ca")

    def forks(self, kind: str) -> list[str]:
        return subprocess.check_output([sys.executable, "-c", FORKS, kind], text=True).split()

    def test_a_child_of_an_idle_process_works(self) -> None:
        self.assertEqual(self.forks("idle"), ["32"] * 6)

    def test_a_child_that_was_forked_beside_a_call_works_or_raises(self) -> None:
        seen = self.forks("busy")
        self.assertEqual(len(seen), 6)
        self.assertLessEqual(set(seen), {"32", "FAILED_PRECONDITION"})


class Mock(grpc.GenericRpcHandler):
    """This records each request, and has `react` answer it."""

    def __init__(self, react: Callable[[int, grpc.ServicerContext], bytes]) -> None:
        self.requests: list[bytes] = []
        self.react = react

    def service(self, _: grpc.HandlerCallDetails) -> grpc.RpcMethodHandler:
        return grpc.unary_unary_rpc_method_handler(self.answer)

    def answer(self, request: bytes, context: grpc.ServicerContext) -> bytes:
        self.requests.append(request)
        return self.react(len(self.requests), context)


class Retries(unittest.TestCase):
    refusal = ClientChecks.refusal

    def setUp(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.address = f"127.0.0.1:{probe.getsockname()[1]}"

    def serve(self, react: Callable[[int, grpc.ServicerContext], bytes]) -> Mock:
        mock = Mock(react)
        server = grpc.server(ThreadPoolExecutor(4), [mock])
        server.add_insecure_port(self.address)
        server.start()
        self.addCleanup(server.stop, 0)
        return mock

    def test_a_call_waits_for_a_server_that_is_away(self) -> None:
        client = self.enterContext(isokex.connect(self.address, timeout=120))
        threading.Timer(5, self.serve, [lambda *_: b""]).start()
        self.assertEqual(client.list_suites(), [])

    def test_the_cause_is_reported_when_the_time_is_over(self) -> None:
        error = self.refusal(isokex.connect(self.address, timeout=2).list_suites)
        self.assertRegex(str(error), "UNAVAILABLE: .*Connection refused")

    def test_an_overload_is_retried_more_often_than_grpc_would(self) -> None:
        def overloaded_20_times(count: int, context: grpc.ServicerContext) -> bytes:
            if count <= 20:
                context.set_trailing_metadata([("grpc-retry-pushback-ms", "1")])
                context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, "full")
            return b""

        mock = self.serve(overloaded_20_times)
        # Without the server's pushback, the pauses alone would outlast this timeout.
        isokex.connect(self.address, timeout=8).list_suites()
        self.assertEqual(len(mock.requests), 21)

    def test_a_server_without_tls_is_not_waited_for(self) -> None:
        self.serve(lambda *_: b"")
        client = self.enterContext(isokex.connect(self.address, tls=True, timeout=1e6))
        self.assertIn("WRONG_VERSION_NUMBER", self.refusal(client.list_suites).message)

    def test_a_refusal_is_not_retried(self) -> None:
        mock = self.serve(lambda _, context: context.abort(grpc.StatusCode.PERMISSION_DENIED, "no"))
        self.refusal(isokex.connect(self.address).list_suites)
        self.assertEqual(len(mock.requests), 1)

    def test_a_batch_is_sized_by_its_cost_and_not_sent_again_after_a_deadline(self) -> None:
        mock = self.serve(lambda _, context: time.sleep(context.time_remaining() + 1) or b"")
        client = isokex.connect(self.address, timeout=2)
        error = self.refusal(client.batch, [isokex.GenerateKeyPair("ctidh-512")] * 1000)
        self.assertEqual(error.code, "DEADLINE_EXCEEDED")
        batches = map(_message("BatchRequest").FromString, mock.requests)
        self.assertEqual([len(batch.operations) for batch in batches], [4])

    def test_an_empty_result_is_a_failure(self) -> None:
        self.serve(lambda *_: _message("BatchResponse")(results=[{}]).SerializeToString())
        [result] = isokex.connect(self.address).batch([isokex.GenerateKeyPair("x-wing")])
        self.assertEqual((bool(result), result.code), (False, "UNKNOWN"))


if __name__ == "__main__":
    unittest.main()
