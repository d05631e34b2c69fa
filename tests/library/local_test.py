"""Tests the parts of the Python package that need no gRPC."""

import os
import re
import signal
import subprocess
import threading
import time
import unittest
from pathlib import Path

import isokex
from isokex import _batching
from isokex._client import BATCH_OPERATIONS
from isokex._migrate.mover import LONGEST_AAD
from isokex._operation import OPERATIONS

from tests.library.client_checks import ClientChecks
from tests.library.local_case import ROOT, Case, command


class Local(Case, ClientChecks):
    def every_10_ms(self, handler: object) -> None:
        self.addCleanup(signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, handler))
        self.addCleanup(signal.setitimer, signal.ITIMER_REAL, 0)
        signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)

    def test_ctrl_c_stops_a_batch_that_would_take_hours(self) -> None:
        client, signals = isokex.local(backend="portable"), []

        def interrupt(*_: object) -> None:
            signals.append(None)
            if len(signals) == 20:
                raise KeyboardInterrupt

        self.every_10_ms(interrupt)
        for suite in ["ctidh-2048", "sike-p751-compressed"]:
            operations = [isokex.GenerateKeyPair(suite)] * 100_000
            signals.clear()
            self.assertRaises(KeyboardInterrupt, client.batch, operations)
        self.assertTrue(client.generate_key_pair("x-wing"))

    def test_signals_are_handled_within_one_long_operation(self) -> None:
        client, signals = isokex.local(backend="portable"), []
        self.every_10_ms(lambda *_: signals.append(None))
        client.generate_key_pair("ctidh-2048")
        self.assertGreater(len(signals), 5)

    def test_a_child_that_was_forked_beside_a_call_draws_keys_of_its_own(self) -> None:
        running = [isokex.GenerateKeyPair("ctidh-512", seal=True)] * 20
        worker = threading.Thread(target=self.client.batch, args=(running,))
        worker.start()
        self.addCleanup(worker.join)
        self.client.generate_key_pair("x25519")
        if (child := os.fork()) == 0:
            signal.alarm(60)
            Path("child").write_bytes(self.client.generate_key_pair("x25519", seal=True).public_key)
            os._exit(0)
        ours = self.client.generate_key_pair("x25519", seal=True).public_key
        self.assertEqual(os.waitpid(child, 0)[1], 0)
        self.assertNotIn(Path("child").read_bytes(), [b"", ours])

    def test_it_follows_its_keyring(self) -> None:
        old = self.client.generate_key_pair("x-wing", seal=True).private_key
        for words in ["add keyring next-id", "promote keyring next-id", "retire keyring first-id"]:
            command(f"keyring {words}")
        # The library looks at the file again after a quarter of a second.
        time.sleep(0.3)
        os.chdir("/")
        self.assertIn(b"next-id", self.client.generate_key_pair("x-wing", seal=True).private_key)
        error = self.refusal(self.client.derive_public_key, "x-wing", old)
        self.assertEqual(error.reason, "SEALING_KEY_UNAVAILABLE")

    def test_a_revoked_key_fails_raw_and_sealed_until_it_is_restored(self) -> None:
        client = self.client
        pair, other = (client.generate_key_pair("x-wing") for _ in range(2))
        sealed = client.seal_private_key("x-wing", pair.private_key).private_key
        isokex.save_key("my.key", pair.private_key, suite="x-wing")
        fingerprint = re.search("[0-9a-f]{64}", command("inspect my.key"))[0]
        message = client.encrypt("x-wing", pair.public_key, b"").ciphertext
        uses = [
            isokex.Decrypt("x-wing", pair.private_key, message),
            isokex.Decrypt("x-wing", sealed, message),
            isokex.Reencrypt("x-wing", sealed, message, other.public_key, new_suite="x-wing"),
            isokex.SealPrivateKey("x-wing", pair.private_key),
        ]
        for verb, reason in [("revoke", "KEY_REVOKED"), ("restore", None)]:
            command(f"keyring {verb} keyring {fingerprint}")
            time.sleep(2)
            results = client.batch(uses)
            self.assertEqual([getattr(each, "reason", None) for each in results], [reason] * 4)
            client.derive_public_key("x-wing", other.private_key)

    def test_a_command_may_print_the_keyring(self) -> None:
        pair = self.client.generate_key_pair("x-wing", seal=True)
        os.rename("keyring", "my keyring")
        client = isokex.local(keyring_command="cat 'my keyring'")
        derived = client.derive_public_key("x-wing", pair.private_key)
        self.assertEqual(derived.public_key, pair.public_key)
        for options in [
            {"keyring_command": "false"},
            {"keyring_command": "echo hidden"},
            {"keyring_command": "cat 'my keyring' | cat"},
            {"keyring_command": "cat 'my keyring'", "keyring": "my keyring"},
        ]:
            message = self.refusal(isokex.local, **options).message
            self.assertIn("keyring", message)
            self.assertNotIn("hidden", message)

    def test_a_name_with_a_nul_is_not_taken_for_a_shorter_one(self) -> None:
        self.assertRaisesRegex(ValueError, "caller", isokex.local, caller="admin\0guest")


class KeyFiles(Case):
    def generate(self, name: str, flags: str) -> tuple[isokex.Key, isokex.Key]:
        command(f"generate {flags} --private-key-out {name}.key --public-key-out {name}.pub")
        return isokex.load_key(f"{name}.key"), isokex.load_key(Path(f"{name}.pub"))

    def test_the_commands_keys_need_no_suite_or_role(self) -> None:
        alice, alice_public = self.generate("a", "--suite sidh-p434 --role alice")
        bob, bob_public = self.generate(
            "b", "--suite sidh-p434 --role bob --seal --keyring keyring"
        )
        self.assertEqual(repr(alice), "Key(suite='SIDH_P434', role='alice', half='private')")
        self.assertEqual((alice.sealed, bob.sealed, bob_public.half), (False, True, "public"))
        agreed = self.client.compute_shared_secret(alice, bob_public)
        self.assertIn(
            agreed.shared_secret.hex(), command("shared-secret --private-key a.key b.pub")
        )
        for private, public in [(bob, bytes(alice_public)), (bob.key, alice_public)]:
            self.assertEqual(self.client.compute_shared_secret(private, public), agreed)
        answer = self.client.accept_exchange(peer_public_key=alice_public)
        [back] = self.client.batch([isokex.ComputeSharedSecret(alice, answer.public_key)])
        self.assertEqual(back.shared_secret, answer.shared_secret)
        self.assertTrue(self.client.validate_public_key("sidh-p434", bob_public, role="bob"))

    def test_a_key_is_refused_where_it_does_not_belong(self) -> None:
        private, public = self.generate("x", "--suite x25519")
        alice, hers = self.generate("a", "--suite sidh-p434 --role alice")
        client = self.client
        for words, call in [
            ("is a private key", lambda: client.encrypt(private, b"lost")),
            ("is a public key", lambda: client.derive_public_key(public)),
            ("key of X25519", lambda: client.derive_public_key("x-wing", private)),
            ("key of SIDH_P434", lambda: client.compute_shared_secret(private, hers)),
            ("key of alice", lambda: client.compute_shared_secret(alice, hers)),
            ("key of alice", lambda: client.accept_exchange(hers, role="alice")),
            ("key of alice", lambda: client.validate_public_key(hers, role="bob")),
            ("holds a private key of X25519", lambda: isokex.load_key("x.key", suite="x-wing")),
            ("suite is X25519", lambda: isokex.save_key("copy", private, suite="x-wing")),
        ]:
            self.assertIn(words, self.refusal(call).message)

    def test_the_command_reads_what_is_saved(self) -> None:
        pair = self.client.generate_key_pair("x-wing", seal=True)
        isokex.save_key("my.key", pair.private_key, suite="x-wing")
        self.assertEqual(os.stat("my.key").st_mode & 0o777, 0o600)
        self.assertIn(
            pair.public_key.hex(), command("public-key --private-key my.key --keyring keyring")
        )
        public = isokex.Key("X_WING", None, "public", pair.public_key)
        for form in ["pem", "der", "age", "hex", "base64", "raw"]:
            isokex.save_key(form, public, format=form)
            self.assertEqual(isokex.load_key(form, suite="x-wing"), public)
        self.assertIn("exists", self.refusal(isokex.save_key, "my.key", public).message)
        self.assertEqual(isokex.load_key("my.key").key, pair.private_key)

    def test_bare_bytes_need_what_they_do_not_say(self) -> None:
        key = self.client.generate_key_pair("x25519").private_key
        Path("bare").write_text(key.hex())
        self.assertRegex(self.refusal(isokex.load_key, "bare").message, "^suite is required")
        self.assertIn("give half", self.refusal(isokex.load_key, "bare", suite="x25519").message)
        self.assertIn(
            "give half", self.refusal(isokex.save_key, "new", key, suite="x25519").message
        )
        self.assertEqual(isokex.load_key("bare", suite="x25519", half="private").key, key)
        self.refusal(isokex.save_key, "new", key[1:], suite="x25519", half="private")
        self.assertIn("No such file", self.refusal(isokex.load_key, "new").message)


class Batching(unittest.TestCase):
    def sizes(self, suite: str, count: int, size: int = 100, timeout: float = 30) -> list[int]:
        parts = _batching.split([(_batching.micros_of(suite), size)] * count, timeout)
        return [part.stop - part.start for part in parts]

    def test_a_batch_is_bounded_by_its_cost_and_its_bytes(self) -> None:
        self.assertEqual(self.sizes("X_WING", 1024), [1024])
        self.assertEqual(self.sizes("X_WING", 100, size=65536), [56, 44])
        self.assertEqual(self.sizes("CTIDH_1024_X25519", 40), [16, 16, 8])
        self.assertEqual(self.sizes("CTIDH_2048", 3, timeout=2), [1, 1, 1])

    def test_its_limits_are_the_servers_and_its_costs_bound_the_cores(self) -> None:
        printed = subprocess.check_output([ROOT / "tests/library/print_costs"], text=True)
        limits, *lines = printed.splitlines()
        own = [BATCH_OPERATIONS, _batching.MESSAGE_BYTES, _batching.LANES, LONGEST_AAD]
        self.assertEqual(list(map(int, limits.split())), own)
        self.assertEqual(len(lines), len(isokex.local().list_suites()))
        for suite, micros in map(str.split, lines):
            self.assertLessEqual(int(micros), _batching.micros_of(suite), suite)

    def test_its_surplus_bounds_every_result(self) -> None:
        for info in isokex.local().list_suites():
            for sizes in info.key_sizes:
                public = max(sizes.public_key_bytes, sizes.plain_public_key_bytes)
                # The longest derived secret has 1,024 bytes. The rest is for framing and sealing.
                most = max(public, info.ciphertext_bytes) + max(sizes.private_key_bytes, 1024) + 256
                self.assertLess(most, _batching.RESULT_SURPLUS_BYTES, info.suite)


class Manual(Case):
    page = (ROOT / "docs/python.md").read_text()

    def test_its_examples_run(self) -> None:
        examples = re.findall(r"```python\n(.*?)```", self.page, re.DOTALL)
        self.assertGreater(len(examples), 3)
        exec("".join(each for each in examples if "connect(" not in each), {})

    def test_its_table_has_the_methods_own_arguments_and_results(self) -> None:
        rows = re.findall(r"(?m)^\| `(\w+)\((.*)\)` \| (.*) \| `(\w+)`: (.*) \|$", self.page)
        self.assertGreaterEqual(len(rows), 12)
        for name, positional, options, result, fields in rows:
            kind = OPERATIONS[name]
            self.assertEqual(tuple(positional.split(", ")), kind.positional)
            arguments = [*kind.positional, *re.findall(r"`(\w+)`", options), "id"]
            of_the_method_alone = ["random"] if kind is isokex.GenerateKeyPair else []
            self.assertCountEqual(arguments, [*kind.field_checks, *of_the_method_alone])
            self.assertEqual(result, kind.result.__name__)
            self.assertEqual(tuple(re.findall(r"`(\w+)`", fields)), kind.result.__match_args__)


if __name__ == "__main__":
    unittest.main()
