"""What must hold for the clients of both local() and connect()."""

import array
import pickle
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import isokex


class ClientChecks:
    """A TestCase that inherits this sets `client`, which has a keyring."""

    client: isokex.Client

    def refusal(self, call: object, *args: object, **named: object) -> isokex.IsokexError:
        with self.assertRaises(isokex.IsokexError) as caught:
            call(*args, **named)
        return caught.exception

    def test_every_suite_agrees(self) -> None:
        client = self.client
        self.assertGreaterEqual(len(client.list_suites()), 30)
        for info in client.list_suites():
            first, second = info.key_sizes[0].role, info.key_sizes[-1].role
            pair = client.generate_key_pair(suite=info.suite, role=first)
            self.assertEqual(len(pair.public_key), info.key_sizes[0].public_key_bytes)
            self.assertTrue(client.validate_public_key(info.suite, pair.public_key, role=first))
            if info.kind == "kem":
                sent = client.encapsulate(info.suite, pair.public_key)
                back = client.decapsulate(info.suite, pair.private_key, sent.ciphertext)
            else:
                sent = client.accept_exchange(info.suite, pair.public_key, role=second)
                back = client.compute_shared_secret(
                    info.suite, pair.private_key, sent.public_key, role=first
                )
            self.assertEqual(back.shared_secret, sent.shared_secret)
            self.assertEqual(len(back.shared_secret), info.shared_secret_bytes)

    def test_names_are_spelled_as_on_the_command_line(self) -> None:
        key = self.client.generate_key_pair("SUITE_X_WING").public_key
        self.client.encrypt("XWing", key, b"", aead="chacha20-poly1305", kdf="hkdf-sha384")
        self.assertFalse(self.client.validate_public_key("X25519-CTIDH1024", b""))
        for wrong in [{"suite": "y-wing"}, {"suite": "sidh-p434", "role": "eve"}]:
            error = self.refusal(self.client.generate_key_pair, **wrong)
            self.assertRegex(str(error), "BAD_FIELD: .* (x-wing|alice)")
        error = self.refusal(self.client.generate_key_pair, "x-wing", seal=True, ttl_seconds=2**32)
        self.assertEqual(pickle.loads(pickle.dumps(error)).reason, "BAD_FIELD")

    def test_only_sealed_keys_are_marked_and_no_repr_shows_a_secret(self) -> None:
        raw = self.client.generate_key_pair("x25519")
        self.assertNotIsInstance(raw.private_key, isokex.SealedKey)
        for sealed in [
            self.client.seal_private_key("x25519", raw.private_key),
            self.client.generate_key_pair("x25519", seal=True),
        ]:
            self.assertIsInstance(sealed.private_key, isokex.SealedKey)
        operation = isokex.ComputeSharedSecret("x25519", raw.private_key, raw.public_key)
        self.assertEqual(
            [repr(raw), repr(operation), repr(self.client.run(operation))],
            [
                f"KeyPair(public_key={raw.public_key})",
                "ComputeSharedSecret(suite='x25519', private_key=..., peer_public_key=...)",
                "SharedSecret()",
            ],
        )

    def test_every_failure_is_false(self) -> None:
        good = self.client.generate_key_pair("sidh-p434", role="bob").public_key
        results = self.client.batch(
            [
                isokex.ValidatePublicKey("sidh-p434", good, role="bob"),
                isokex.ValidatePublicKey("sidh-p434", good[1:], role="bob"),
                isokex.ValidatePublicKey("sidh-p434", good),
                isokex.ValidatePublicKey("sidh-p343", good, role="bob"),
                isokex.Encapsulate("x-wing", good),
                isokex.Encapsulate("x-wing", bytes(5 << 20)),
            ]
        )
        for copy in [results, pickle.loads(pickle.dumps(results))]:
            self.assertEqual(list(map(bool, copy)), [True] + [False] * 5)

    def test_a_failure_leaves_a_thread_pool_as_an_exception(self) -> None:
        with ThreadPoolExecutor(1) as pool:
            future = pool.submit(self.client.encapsulate, "x-wing", b"short")
            self.assertEqual(self.refusal(future.result).reason, "WRONG_LENGTH")

    def test_a_buffer_is_read_when_it_is_handed_over(self) -> None:
        pair, buffer = self.client.generate_key_pair("x25519"), bytearray(1)
        fields = {"suite": "x25519", "public_key": pair.public_key}

        def refilled() -> Iterator[bytearray]:
            for buffer[0] in b"abc":
                yield buffer

        streams = [
            self.client.stream(isokex.Encrypt(**fields, plaintext=each) for each in refilled()),
            self.client.stream({"encrypt": fields | {"plaintext": each}} for each in refilled()),
            self.client.stream(
                [isokex.Encrypt(**fields, plaintext=memoryview(each)) for each in refilled()]
            ),
            [
                self.client.stream([{"encrypt": fields | {"plaintext": each}}])
                for each in refilled()
            ],
        ]
        streams[-1] = map(next, streams[-1])
        for stream in streams:
            opened = (
                self.client.decrypt("x25519", pair.private_key, sent.ciphertext) for sent in stream
            )
            self.assertEqual([each.plaintext for each in opened], [b"a", b"b", b"c"])
        derivations = [isokex.KeyDerivation(salt=each) for each in refilled()]
        self.assertEqual([each.salt for each in derivations], [b"a", b"b", b"c"])
        wide = self.client.encrypt(**fields, plaintext=array.array("H", [1, 2]))
        self.assertEqual(len(wide.ciphertext), 48 + 4)

    def test_options_take_a_keyword_and_their_own_type(self) -> None:
        client, derive = self.client, isokex.KeyDerivation(20)
        key = client.generate_key_pair("x-wing").public_key
        for words, call in [
            ("options by name", lambda: client.encapsulate("x-wing", key, derive)),
            ("options by name", lambda: isokex.GenerateKeyPair("sidh-p434", "alice")),
            ("skip_validation", lambda: client.encapsulate("x-wing", key, skip_validation=derive)),
            ("derive must", lambda: client.encapsulate("x-wing", key, derive=32)),
            ("derive must", lambda: client.encapsulate("x-wing", key, derive=False)),
            ("lenght", lambda: client.encapsulate("x-wing", key, derive={"lenght": 9})),
            ("derive.length", lambda: isokex.KeyDerivation(b"salt")),
            ("derive.info", lambda: isokex.KeyDerivation(info="text")),
            ("public_key must", lambda: client.encapsulate("x-wing", "text")),
            ("plaintext must", lambda: client.encrypt("x-wing", key, 7)),
            ("seal must", lambda: client.generate_key_pair("x-wing", seal="no")),
            ("ttl_seconds must", lambda: client.generate_key_pair("x-wing", ttl_seconds=0.5)),
            ("suite must", lambda: client.generate_key_pair(19)),
            ("no 'sael'", lambda: client.generate_key_pair("x-wing", sael=True)),
            ("needs suite", lambda: client.encapsulate(public_key=key)),
            ("needs plaintext", lambda: client.encrypt("x-wing", key)),
            ("suite twice", lambda: client.generate_key_pair("x-wing", suite="x25519")),
            ('"raw" or', lambda: client.derive_public_key("x-wing", {"rwa": bytes(32)})),
            ("a dict with one", lambda: client.batch([{"id": "alone"}])),
        ]:
            self.assertRaisesRegex(TypeError, words, call)

    def test_dicts_nest_and_results_repeat_their_ids(self) -> None:
        pair = self.client.generate_key_pair("x-wing", seal=True)
        sent = self.client.encapsulate("x-wing", pair.public_key, derive=isokex.KeyDerivation())
        fields = {
            "suite": "SUITE_X_WING",
            "private_key": {"sealed": bytes(pair.private_key)},
            "ciphertext": sent.ciphertext,
        }
        results = self.client.batch(
            [
                {"id": "derived", "decapsulate": fields | {"derive": {}}},
                {"id": 0, "decapsulate": fields | {"derive": {"length": 16}}},
                {"decapsulate": fields},
                {"id": "cut", "decapsulate": fields | {"ciphertext": b""}},
                isokex.GenerateKeyPair("none", id="unknown"),
            ]
        )
        self.assertEqual([each.id for each in results], ["derived", 0, None, "cut", "unknown"])
        self.assertEqual(results[0].shared_secret, sent.shared_secret)
        self.assertEqual(results[1].shared_secret, sent.shared_secret[:16])
        self.assertNotEqual(results[2].shared_secret, sent.shared_secret)

    def test_a_batch_has_any_length(self) -> None:
        key = self.client.generate_key_pair("x25519").public_key
        results = self.client.batch(
            [
                {"generate_key_pair": {"suite": "none"}},
                *(isokex.Encrypt("x25519", key, bytes(n * 4)) for n in range(2500)),
                isokex.Encapsulate("x-wing", b""),
            ]
        )
        self.assertEqual((results[0].reason, results[-1].reason), ("BAD_FIELD", "WRONG_LENGTH"))
        self.assertEqual(
            [len(each.ciphertext) for each in results[1:-1]], [48 + n * 4 for n in range(2500)]
        )
        self.assertEqual(self.client.batch([]), [])

    def test_other_threads_run_during_a_call(self) -> None:
        self.addCleanup(threading.stack_size, threading.stack_size(64 << 10))
        worker = threading.Thread(
            target=self.client.batch, args=([isokex.GenerateKeyPair("ctidh-1024")] * 8,)
        )
        worker.start()
        turns = 0
        while worker.is_alive():
            time.sleep(0)
            turns += 1
        self.assertGreater(turns, 100)

    def test_reencrypt_moves_a_message_or_a_sike_secret(self) -> None:
        client = self.client
        old, new = client.generate_key_pair("x25519", seal=True), client.generate_key_pair("x-wing")
        sike = client.generate_key_pair("sike-p434")
        target = isokex.Key("X_WING", None, "public", new.public_key)
        before = {"info": b"i", "aad": b"a", "aead": "aes-128-gcm", "kdf": "hkdf-sha384"}
        after = {"info": b"j", "aad": b"b", "aead": "chacha20-poly1305", "kdf": "hkdf-sha512"}
        options = before | {f"new_{name}": value for name, value in after.items()}
        message = client.encrypt("x25519", old.public_key, b"secret", **before).ciphertext
        moved = client.reencrypt("x25519", old.private_key, message, target, **options)
        opened = client.decrypt("x-wing", new.private_key, moved.ciphertext, **after)
        self.assertEqual(opened.plaintext, b"secret")

        sent = client.encapsulate("sike-p434", sike.public_key, derive={"length": 20})
        of_sike = ("sike-p434", sike.private_key, sent.ciphertext)
        moved, _, *failures = client.batch(
            [
                isokex.Reencrypt(
                    *of_sike, new.public_key, new_suite="x-wing", derive={"length": 20}
                ),
                isokex.GenerateKeyPair("x25519"),
                isokex.Reencrypt("x25519", old.private_key, message, target),
                isokex.Reencrypt(*of_sike, new.public_key),
                isokex.Reencrypt(*of_sike, target, new_suite="x25519"),
            ]
        )
        opened = client.decrypt("x-wing", new.private_key, moved.ciphertext)
        self.assertEqual(opened.plaintext, sent.shared_secret)
        self.assertEqual(
            [each.reason for each in failures], ["DECRYPTION_FAILED", "BAD_FIELD", "BAD_FIELD"]
        )

    def test_a_closed_client_says_so(self) -> None:
        with self.client.traced(request_id="first") as first:
            second = first.traced(request_id="second")
        self.assertRaisesRegex(ValueError, "closed", first.generate_key_pair, "x-wing")
        second.generate_key_pair("x-wing")
        self.client.close()
        for client in [self.client, second]:
            self.assertRaisesRegex(ValueError, "closed", client.generate_key_pair, "x-wing")
