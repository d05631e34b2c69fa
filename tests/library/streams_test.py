"""Tests keys from a stream in Python. tests/interop compares them with highctidh's."""

import hashlib
import io
import os
import signal
import unittest
import unittest.mock

import isokex

from tests.library.local_case import Case

# Katzenpost's hpqc of July 2026 read this many bytes of each seed's stream. The digest is the
# SHA-256 of the private and then the public key that it made. Each size was linked with its own
# sampler, which docs/highctidh.md explains under "What differs".
KATZENPOST = [
    (
        "ctidh-512-x25519",
        b"one",
        3748,
        "409b27e54e6153b49b7faec420bbb82a641c8e7debb0b6b7a0b1f8d481056597",
    ),
    (
        "ctidh-512-x25519",
        b"two",
        4760,
        "54391e97cf8dfc1cde56b313b207064416984953310fb69afcb424567b8584ab",
    ),
    (
        "ctidh-1024-x25519",
        b"one",
        4576,
        "8f4511618654354c65c30b4af7a971024ab6c69f076f2120e53eb6f68df76647",
    ),
    (
        "ctidh-1024-x25519",
        b"two",
        5856,
        "af2f8e47019d59970561ddd0c60c4e3f690b77528e6f6b090da0fe318b3c5a71",
    ),
]


def stream_of(seed):
    return io.BytesIO(hashlib.shake_256(seed).digest(100_000))


class Streams(Case):
    def test_the_stream_alone_decides_every_suites_key(self):
        for info in self.client.list_suites():
            for role in [sizes.role for sizes in info.key_sizes]:
                with self.subTest(suite=info.suite, role=role):
                    self.check_decides(info.suite, role)

    def check_decides(self, suite, role):
        def generate(stream):
            return self.client.generate_key_pair(suite, role=role, random=stream.read)

        pair = generate(whole := stream_of(b"one"))
        used = whole.getvalue()[: whole.tell()]
        self.assertEqual(generate(io.BytesIO(used)), pair)
        self.assertNotEqual(generate(stream_of(b"two")).public_key, pair.public_key)
        for cut in [0, len(used) - 1]:
            error = self.refusal(generate, io.BytesIO(used[:cut]))
            self.assertRegex(str(error), r"^BAD_FIELD: random was asked for \d+ more bytes")

    def test_a_standard_private_key_is_the_streams_start(self):
        for suite, count in {
            "x25519": 32,
            "x-wing": 32,
            "ml-kem-768": 64,
            "ml-kem-1024": 64,
        }.items():
            stream = stream_of(b"one")
            pair = self.client.generate_key_pair(suite, random=stream.read)
            self.assertEqual((pair.private_key, stream.tell()), (stream.getvalue()[:count], count))

    def test_the_hybrids_keys_are_katzenposts(self):
        for suite, seed, count, digest in KATZENPOST:
            stream = stream_of(seed)
            pair = self.client.generate_key_pair(suite, random=stream.read)
            self.assertEqual(stream.tell(), count)
            self.assertEqual(hashlib.sha256(pair.private_key + pair.public_key).hexdigest(), digest)

    def test_a_sealed_key_takes_no_nonce_from_the_stream(self):
        streams = [stream_of(b"one"), stream_of(b"one")]
        first, second = (
            self.client.generate_key_pair("x25519", seal=True, random=each.read) for each in streams
        )
        self.assertEqual([each.tell() for each in streams], [32, 32])
        self.assertNotEqual(first.private_key, second.private_key)
        derived = self.client.derive_public_key("x25519", first.private_key)
        self.assertEqual(derived.public_key, second.public_key)

    def test_an_exception_reaches_the_caller_and_ends_the_reading(self):
        for error in [OSError("gone"), KeyboardInterrupt()]:
            read = unittest.mock.Mock(side_effect=[stream_of(b"one").read(48), error])
            with self.assertRaises(type(error)) as caught:
                self.client.generate_key_pair("ctidh-512-x25519", random=read)
            self.assertIs(caught.exception, error)
            self.assertEqual(read.call_count, 2)
        self.assertTrue(self.client.generate_key_pair("x25519", random=os.urandom))

    def test_what_is_no_stream_is_refused(self):
        def generate(random):
            return self.client.generate_key_pair("x25519", random=random)

        for random in [bytes(32), io.BytesIO(), lambda size: None, lambda size: "x" * size, int]:
            self.assertRaisesRegex(TypeError, "random must be", generate, random)
        self.assertEqual(self.refusal(generate, lambda size: bytes(size + 1)).reason, "BAD_FIELD")
        self.assertRaises(TypeError, isokex.GenerateKeyPair, "x25519", random=os.urandom)

    def test_a_stream_that_yields_no_key_is_not_read_for_ever(self):
        for suite, role in [("ctidh-512", None), ("ctidh-2048", None), ("sidh-p751-2016", "bob")]:
            error = self.refusal(self.client.generate_key_pair, suite, role=role, random=bytes)
            self.assertIn("yields no usable key", error.message)

    def test_a_stream_cannot_yield_the_key_that_is_all_zero(self):
        def rising_ranks_and_no_signs(size):
            return b"".join((2 * n).to_bytes(4, "little") for n in range(size // 4))

        generate = self.client.generate_key_pair
        error = self.refusal(generate, "ctidh-512", random=rising_ranks_and_no_signs)
        self.assertEqual(error.reason, "BAD_PRIVATE_KEY")

    def test_a_reader_may_use_the_client_and_fork(self):
        def read(size):
            if (child := os.fork()) == 0:
                os._exit(0)
            os.waitpid(child, 0)
            return self.client.generate_key_pair("x25519", random=bytearray).private_key[:size]

        signal.alarm(60)
        self.addCleanup(signal.alarm, 0)
        self.assertEqual(
            self.client.generate_key_pair("x25519", random=read).private_key, bytes(32)
        )


if __name__ == "__main__":
    unittest.main()
