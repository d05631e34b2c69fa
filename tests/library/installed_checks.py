"""Tests isokex-migrate, tokens and ids of the installed package, on servers that it starts.

python_test.py runs it in the checkout, with the Python that has the package.
"""

import contextlib
import hashlib
import os
import pty
import signal
import subprocess
import sys
import termios
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import isokex
from isokex._grpc_transport import _message

from loadtest.certificates import self_signed
from loadtest.processes import run_server
from loadtest.programs import ISOKEX, ISOKEXD, pinned
from tests.cli import issuer
from tests.library.migrate_case import KEYS, MigrateCase, rows_of

OPENSSL = pinned("libraries", "openssl")
SCRIPTS = Path(sys.executable).absolute().parent
WORDS = "--column cell --new-aad-column id"


class Case(MigrateCase):
    program = (SCRIPTS / "isokex-migrate",)

    def mock(self, answer):
        """Serves every call at unix:mock."""

        class Handler(grpc.GenericRpcHandler):
            def service(self, _):
                return grpc.unary_unary_rpc_method_handler(answer)

        server = grpc.server(ThreadPoolExecutor(4), [Handler()])
        server.add_insecure_port("unix:mock")
        server.start()
        self.addCleanup(lambda: server.stop(0).wait())


class Migration(Case):
    def test_a_caller_that_may_only_reencrypt_with_tls_and_a_token(self):
        self.write_long_table(300)
        digest = hashlib.sha256(bytes(isokex.load_key("new.pub"))).hexdigest()
        tokens = issuer.Issuer(OPENSSL, operations=["Reencrypt"], recipients=[digest])
        self_signed(OPENSSL, Path(), "localhost")
        tls = ["--tls_cert=localhost.crt", "--tls_key=localhost.key"]
        with run_server(ISOKEXD, *tls, *tokens.server_flags) as server:
            words = f"{WORDS} --server {server.address} --tls-ca localhost.crt --token-file token"
            Path("token").write_text(tokens.token("job", seconds=-3600))
            self.refused("BAD_TOKEN", words, 3)
            Path("token").write_text(tokens.token("job"))
            self.refused("OPERATION_NOT_ALLOWED", f"{words} --to old.pub", 1)
            self.migrate(f"{words} --request-id may --traceparent {issuer.TRACEPARENT}", 1)
        self.check_long_table()
        lines = issuer.audited("caller", "outcome", "request_id", "trace_id")
        self.assertEqual(lines.count(("job", "OK", "may", issuer.TRACE_ID)), 299)

    def test_a_lost_server_is_no_bad_row(self):
        self.write_long_table(6000)
        where = "--server unix:socket --timeout-seconds"
        with run_server(ISOKEXD, "--listen=unix:socket") as server:
            child = self.start(f"{KEYS} {WORDS} {where} 3")
            server.process.child.kill()
        child.send_signal(signal.SIGCONT)
        self.assertIn("--resume goes on", child.communicate()[1])
        self.assertEqual(child.returncode, 3)
        with run_server(ISOKEXD, "--listen=unix:next"):
            printed = self.migrate(f"{WORDS} --server unix:next --resume", 1)
        self.assertIn("6000 rows: 5999 moved, 1 failed", printed)
        self.check_long_table()

    def test_an_overload_is_waited_for_beyond_the_timeout(self):
        self.write_long_table(3)
        calls = []

        def answer(_, context):
            calls.append(None)
            if len(calls) < 3:
                trailers = [("isokex-reason", "OVERLOADED"), ("grpc-retry-pushback-ms", "9000")]
                context.set_trailing_metadata(trailers)
                context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, "full")
            results = [{"reencrypt": {"ciphertext": b"new"}}] * 3
            return _message("BatchResponse")(results=results).SerializeToString()

        self.mock(answer)
        self.migrate(f"{WORDS} --server unix:mock --timeout-seconds 2")
        self.assertEqual([row[2:] for row in rows_of()[1:]], [["bmV3", ""]] * 3)

    def test_the_connections_faults_name_flags(self):
        self.write_long_table(3)
        for message, words in {
            "or else --allow-plaintext": "--server 0.0.0.0:0",
            "give --tls or --tls-ca": "--server 0.0.0.0:0 --allow-plaintext --token-file in",
            "--tls-cert and --tls-key go together": "--server unix:none --tls-key in",
            "--token-file: No such file": "--server unix:none --token-file none",
            "--traceparent must be": "--server unix:none --traceparent 1",
        }.items():
            self.refused(message, f"{WORDS} {words}")

    def test_only_a_terminal_gets_a_progress_bar(self):
        self.write_long_table(300)
        words = [*self.program, "in", *KEYS.split(), *WORDS.split()]
        plain = subprocess.run([*words, "--out=plain"], capture_output=True, text=True)
        self.assertRegex(plain.stderr, r"^Moving .*\n$")
        ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (24, 120))
        subprocess.run([*words, "--out=out"], stdout=subprocess.DEVNULL, stderr=theirs)
        os.close(theirs)
        shown = b""
        with open(ours, "rb", buffering=0) as terminal, contextlib.suppress(OSError):
            while piece := terminal.read(4096):
                shown += piece
        self.assertRegex(shown.decode(), r"100%.*299 moved, 1 failed")


class Headers(Case):
    def seen_by_a_mock(self):
        seen = []
        self.mock(lambda _, context: seen.append(dict(context.invocation_metadata())) or b"")
        return seen

    def test_a_token_follows_its_file(self):
        seen = self.seen_by_a_mock()
        Path("token").write_text("one\r\n", "utf-16")
        client = self.enterContext(isokex.connect(f"unix:{Path.cwd()}/mock", token_file="token"))
        for change in [
            lambda: None,
            lambda: Path("token").write_text("two", "utf-8-sig"),
            lambda: Path("token").write_text(""),
            lambda: os.remove("token"),
            lambda: issuer.replace("token", "three"),
        ]:
            change()
            with contextlib.chdir("/"):
                client.list_suites()
        tokens = [each["authorization"].removeprefix("Bearer ") for each in seen]
        self.assertEqual(tokens, ["one", "two", "two", "two", "three"])

    def test_a_refused_token_is_tried_again_only_if_it_was_replaced(self):
        seen = []

        def refuse(_, context):
            seen.append(dict(context.invocation_metadata())["authorization"])
            issuer.replace("token", "two")
            context.set_trailing_metadata([("isokex-reason", "BAD_TOKEN")])
            context.abort(grpc.StatusCode.UNAUTHENTICATED, "no")

        self.mock(refuse)
        for call in [
            lambda: self.assertRaisesRegex(
                isokex.IsokexError,
                "BAD_TOKEN",
                isokex.connect("unix:mock", token_file="token").list_suites,
            ),
            lambda: subprocess.run(
                [ISOKEX, "suites", "--server=unix:mock", "--token-file=token"], capture_output=True
            ),
        ]:
            Path("token").write_text("one")
            seen.clear()
            call()
            self.assertEqual(seen, ["Bearer one", "Bearer two"])

    def test_a_bad_token_file_is_named_and_not_shown(self):
        for content in issuer.BAD_TOKEN_FILES:
            Path("token").write_text(content)
            with self.assertRaisesRegex(ValueError, "token_file must") as caught:
                isokex.connect("unix:none", token_file="token")
            self.assertNotIn("hidden", repr(caught.exception))
        with self.assertRaisesRegex(FileNotFoundError, "token_file") as caught:
            isokex.connect("unix:none", token_file="hidden.a.b")
        self.assertNotIn("hidden", str(caught.exception))
        with self.assertRaisesRegex(ValueError, "a token never crosses"):
            isokex.connect("0.0.0.0:0", allow_plaintext=True, token_file="token")

    def test_each_thread_sends_its_own_ids(self):
        with run_server(ISOKEXD, "--audit_log=audit") as server:
            client = self.enterContext(isokex.connect(server.address))
            with (
                client.traced(traceparent=issuer.TRACEPARENT) as block,
                ThreadPoolExecutor() as pool,
            ):
                streams = [
                    block.traced(request_id=f"call {n}").stream([isokex.GenerateKeyPair("x25519")])
                    for n in range(8)
                ]
                self.assertTrue(all(pool.map(next, streams)))
            client.generate_key_pair("x25519")
        expected = [(issuer.TRACE_ID, f"call {n}") for n in range(8)] + [("", "")]
        self.assertCountEqual(issuer.audited("trace_id", "request_id"), expected)

    def test_ids_are_checked_as_the_command_checks_them(self):
        for client in [self.client, isokex.connect("unix:none")]:
            for name, values in {
                "traceparent": issuer.BAD_TRACEPARENTS,
                "request_id": issuer.BAD_REQUEST_IDS,
            }.items():
                for value in [*values, ""]:
                    self.assertRaisesRegex(ValueError, name, client.traced, **{name: value})
                self.assertRaisesRegex(TypeError, name, client.traced, **{name: 7})


if __name__ == "__main__":
    unittest.main()
