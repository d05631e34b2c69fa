"""Usage: python_checks.py ADDRESS CA_FILE CERT_FILE KEY_FILE

The installed package, in process and against a server. python_test.py runs it.
"""

import pickle
import sys
import threading
import time
import unittest

import isokex

ADDRESS, CA, CERT, KEY = (sys.argv.pop(1) for _ in range(4))


def remote(**changes: str) -> isokex.Client:
    return isokex.connect(ADDRESS, **{"tls_ca": CA, "tls_cert": CERT, "tls_key": KEY} | changes)


class Local(unittest.TestCase):
    def setUp(self) -> None:
        self.client = self.enterContext(self.open())

    def open(self) -> isokex.Client:
        return isokex.local(keyring="keyring")

    def test_every_suite_agrees(self) -> None:
        client = self.client
        for info in client.list_suites():
            first, second = info.key_sizes[0].role, info.key_sizes[-1].role
            pair = client.generate_key_pair(suite=info.suite, role=first)
            self.assertTrue(client.validate_public_key(info.suite, pair.public_key, first))
            if info.kind == "kem":
                sent = client.encapsulate(info.suite, pair.public_key)
                back = client.decapsulate(info.suite, pair.private_key, sent.ciphertext)
            else:
                sent = client.accept_exchange(info.suite, pair.public_key, second)
                back = client.compute_shared_secret(
                    info.suite, pair.private_key, sent.public_key, first
                )
            self.assertEqual(back.shared_secret, sent.shared_secret)
            self.assertEqual(len(back.shared_secret), info.shared_secret_bytes)

    def test_compression(self) -> None:
        alice = {"suite": "sidh-p434", "role": "alice"}
        pair = self.client.generate_key_pair(**alice, encoding="compressed")
        plain = self.client.decompress_public_key(**alice, public_key=bytearray(pair.public_key))
        self.assertEqual(
            self.client.compress_public_key(**alice, public_key=plain.public_key).public_key,
            pair.public_key,
        )

    def test_sealed_keys_and_messages_cross_between_both_clients(self) -> None:
        raw = self.client.generate_key_pair(suite="X_WING")
        sealed = self.client.seal_private_key(
            "x-wing", raw.private_key, ttl_seconds=600
        ).private_key
        self.assertIsInstance(sealed, isokex.SealedKey)
        self.assertNotIn(repr(raw.private_key), repr(raw))
        context = {"info": b"app", "aad": b"\0row", "aead": "chacha20-poly1305"}
        message = self.client.encrypt("x-wing", raw.public_key, b"\0token", **context).ciphertext
        derive = isokex.KeyDerivation(20, b"salt", b"info")
        sent = self.client.encapsulate("x-wing", raw.public_key, derive=derive)
        for other in [isokex.local(keyring="keyring"), remote()]:
            self.assertEqual(
                other.decrypt("x-wing", sealed, message, **context).plaintext, b"\0token"
            )
            self.assertEqual(
                other.decapsulate("x-wing", sealed, sent.ciphertext, derive).shared_secret,
                sent.shared_secret,
            )
            self.assertEqual(other.list_suites(), self.client.list_suites())
        self.assertEqual(len(sent.shared_secret), 20)

    def test_failures_have_reasons(self) -> None:
        for reason, call in [
            ("WRONG_LENGTH", lambda: self.client.encapsulate("x-wing", b"short")),
            ("BAD_FIELD", lambda: self.client.generate_key_pair("y-wing")),
            ("BAD_FIELD", lambda: self.client.generate_key_pair("sidh-p434", role="eve")),
            ("BAD_FIELD", lambda: self.client.generate_key_pair("x-wing", ttl_seconds=5)),
            (
                "BAD_SEALED_KEY",
                lambda: self.client.derive_public_key("x-wing", isokex.SealedKey(bytes(70))),
            ),
            ("DECRYPTION_FAILED", lambda: self.client.decrypt("x25519", bytes(32), b"cut")),
            ("UNSUPPORTED_OPERATION", lambda: self.client.encapsulate("ctidh-512", bytes(64))),
        ]:
            with self.assertRaises(isokex.IsokexError) as caught:
                call()
            self.assertEqual(pickle.loads(pickle.dumps(caught.exception)).reason, reason)
        verdict = self.client.validate_public_key("ctidh-512", bytes(64))
        self.assertEqual((bool(verdict), verdict.reason), (False, "DEGENERATE_CURVE"))
        self.assertRaises(TypeError, self.client.encapsulate, "x-wing", "text")

    def test_a_batch_has_any_length(self) -> None:
        key = self.client.generate_key_pair("x25519").public_key
        operations = [isokex.Encrypt("x25519", key, bytes(n * 4)) for n in range(2500)]
        results = self.client.batch(
            [
                {"generate_key_pair": {"suite": "none"}},
                *operations,
                isokex.Encapsulate("x-wing", b""),
            ]
        )
        self.assertEqual((results[0].reason, results[-1].reason), ("BAD_FIELD", "WRONG_LENGTH"))
        self.assertEqual(
            [len(each.ciphertext) for each in results[1:-1]], [48 + n * 4 for n in range(2500)]
        )

    def test_other_threads_run_during_a_call(self) -> None:
        threading.stack_size(64 << 10)
        worker = threading.Thread(
            target=self.client.batch, args=([isokex.GenerateKeyPair("ctidh-1024")] * 8,)
        )
        worker.start()
        turns = 0
        while worker.is_alive():
            time.sleep(0)
            turns += 1
        self.assertGreater(turns, 100)


class Remote(Local):
    def open(self) -> isokex.Client:
        return remote()

    def test_a_wrong_setting_is_named_at_once(self) -> None:
        self.assertRaisesRegex(ValueError, "tls_key", remote, tls_cert=CA)
        self.assertRaisesRegex(ValueError, "unprotected", isokex.connect, "0.0.0.0:0")


if __name__ == "__main__":
    unittest.main()
