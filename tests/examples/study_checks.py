"""Runs the tutorial of docs/study.md, and has PARI check the calls for study on every suite."""

import contextlib
import math
import random
import re
import tempfile
import unittest
from pathlib import Path

import cypari2
import isokex

DOCS = Path("docs").resolve()
client, pari = isokex.local(), cypari2.Pari()


class Tutorial(unittest.TestCase):
    def test_it_runs_and_draws_the_pages_picture(self):
        blocks = re.findall(r"```python\n(.*?)```", (DOCS / "study.md").read_text(), re.DOTALL)
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))
        exec("".join(blocks), {})
        self.assertEqual(Path("walks.svg").read_bytes(), (DOCS / "study.svg").read_bytes())


class Suite:
    """This holds a suite's parameters, and turns its numbers into PARI's."""

    def __init__(self, name):
        self.name, self.parameters = name, client.parameters(name)
        self.one = pari.Mod(1, self.parameters.p)
        self.i = pari.ffgen(pari("i^2 + 1") * self.one)

    def element(self, z):
        return z * self.one if isinstance(z, int) else z.real + z.imag * self.i

    def curve(self, curve, sign=1):
        return pari.ellinit([0, sign * self.element(curve.a), 0, 1, 0])

    def point(self, curve, x):
        return [x, pari.ellordinate(curve, x)[0]]

    def pair(self, curve, points):
        p, q = (self.point(curve, self.element(x)) for x in points[:2])
        [q] = [
            each
            for each in [q, pari.ellneg(curve, q)]
            if pari.ellsub(curve, p, each)[0] == self.element(points.p_minus_q)
        ]
        return p, q


def suites(*prefixes):
    return [Suite(each.suite) for each in client.list_suites() if each.suite.startswith(prefixes)]


class EverySuite(unittest.TestCase):
    def setUp(self):
        self.random = random.Random(2).randbytes

    def check_step(self, suite, step):
        # The twist of the curve with A is the one with -A, by way of x -> -x.
        sign = -1 if step.on_twist else 1
        domain = suite.curve(step.domain, sign)
        kernel = suite.point(domain, sign * suite.element(step.kernel))
        self.assertEqual(pari.ellorder(domain, kernel, step.degree), step.degree)
        self.assertEqual(pari.ellmul(domain, kernel, step.degree), [0])
        j = pari.ellinit(pari.ellisogeny(domain, kernel, 1)).j()
        self.assertEqual(
            [j, j], [suite.curve(step.curve).j(), suite.element(step.curve.j_invariant)]
        )

    def check_sidh_walk(self, suite, walk, points, k, order):
        self.assertEqual(math.prod(step.degree for step in walk), order)
        start = suite.curve(walk[0].domain)
        p, q = suite.pair(start, points)
        kernel = pari.elladd(start, p, pari.ellmul(start, q, k))
        first = pari.ellmul(start, kernel, order // walk[0].degree)
        self.assertEqual(first[0], suite.element(walk[0].kernel))
        for step in [*walk[:2], walk[len(walk) // 2], walk[-1]]:
            self.check_step(suite, step)

    def test_sidh(self):
        for suite in suites("SIDH", "BIGMONT"):
            with self.subTest(suite.name):
                self.check_exchange(suite)

    def check_exchange(self, suite):
        name, parameters, ends = suite.name, suite.parameters, []
        self.assertEqual(math.prod(parameters.degrees), parameters.p + 1)
        orders = dict(zip(["alice", "bob"], parameters.degrees, strict=True))
        pairs = {r: client.generate_key_pair(name, role=r, random=self.random) for r in orders}
        for role, other in [("alice", "bob"), ("bob", "alice")]:
            own, peer = pairs[role], pairs[other].public_key
            # BigMont's own half follows SIDH's.
            k = int.from_bytes(own.private_key[:48], "little")
            first = client.trace(name, own.private_key, role=role)
            second = client.trace(name, own.private_key, role=role, peer_public_key=peer)
            shown = client.inspect(name, peer, role=other)
            self.assertEqual(first[0].domain, parameters.curve)
            self.assertEqual(first[-1].curve, client.inspect(name, own.public_key, role=role).curve)
            self.assertEqual(second[0].domain, shown.curve)
            self.check_sidh_walk(suite, first, parameters.generators[role], k, orders[role])
            self.check_sidh_walk(suite, second, shown.points, k, orders[role])
            ends.append(second[-1].curve.j_invariant)

            small = client.compress_public_key(name, peer, role=other).public_key
            self.check_coordinates(suite, client.inspect(name, small, role=other))
            self.assertEqual(
                client.trace(name, own.private_key, role=role, peer_public_key=small), second
            )
        self.assertEqual(*ends)

    def check_coordinates(self, suite, shown):
        curve = suite.curve(shown.curve)
        (u, v), (a0, b0, a1, b1) = suite.pair(curve, shown.basis), shown.scalars
        for x, a, b in zip(shown.points, [a0, a1, a0 - a1], [b0, b1, b0 - b1], strict=True):
            point = pari.elladd(curve, pari.ellmul(curve, u, a), pari.ellmul(curve, v, b))
            self.assertEqual(point[0], suite.element(x))

    def test_sike(self):
        for suite in suites("SIKE"):
            with self.subTest(suite.name):
                pair = client.generate_key_pair(suite.name, random=self.random)
                walk = client.trace(suite.name, pair.private_key)
                self.assertEqual(walk[0].domain, suite.parameters.curve)
                self.assertEqual(walk[-1].curve, client.inspect(suite.name, pair.public_key).curve)
                self.check_step(suite, walk[-1])

    def test_ctidh(self):
        for suite in suites("CTIDH"):
            with self.subTest(suite.name):
                self.check_action(suite)

    def check_action(self, suite):
        name, p, degrees = suite.name, suite.parameters.p, suite.parameters.degrees
        self.assertEqual(4 * math.prod(degrees), p + 1)
        self.assertEqual(suite.parameters.curve, (0, 1728))
        exponents = client.generate_key_pair(
            name.removesuffix("_X25519"), random=self.random
        ).private_key
        if name != "CTIDH_512":
            # A whole walk would take PARI long, so this keeps the first and the last few steps.
            exponents = exponents[:9] + bytes(len(degrees) - 21) + exponents[-12:]
        half = self.random(32)
        key = {"CTIDH_512_X25519": exponents + half, "CTIDH_1024_X25519": half + exponents}.get(
            name, exponents
        )
        signed = dict(zip(degrees, memoryview(exponents).cast("b"), strict=True))
        for batch in suite.parameters.batches:
            self.assertLessEqual(sum(abs(signed[ell]) for ell in batch.degrees), batch.bound)

        peer = client.generate_key_pair(name, random=self.random).public_key
        for given, start, end in [
            (None, suite.parameters.curve, client.derive_public_key(name, key).public_key),
            (
                peer,
                client.inspect(name, peer).curve,
                client.compute_shared_secret(name, key, peer).shared_secret,
            ),
        ]:
            walk = client.trace(name, key, peer_public_key=given)
            self.assertEqual(
                [(step.degree, step.on_twist) for step in walk],
                [(ell, count < 0) for ell, count in signed.items() for _ in range(abs(count))],
            )
            self.assertEqual(walk[0].domain, start)
            size = (p.bit_length() + 7) // 8
            self.assertIn((walk[-1].curve.a * 256**size % p).to_bytes(size, "little"), end)
            for step in walk:
                self.check_step(suite, step)


if __name__ == "__main__":
    unittest.main()
