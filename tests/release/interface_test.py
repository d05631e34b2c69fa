"""Every command, flag, exit code, JSON field and metric of each release is still there."""

import unittest

from tests.release import interface
from tests.release.programs import RELEASES


class Interface(unittest.TestCase):
    def test_every_recorded_fact_holds(self) -> None:
        self.assertTrue(RELEASES)
        for release in RELEASES:
            recorded = set((release / "interface.txt").read_text().splitlines())
            lost = sorted(recorded - interface.observe(release))
            self.assertFalse(bool(lost), "\n".join([f"lost since {release.name}:", *lost]))


if __name__ == "__main__":
    unittest.main()
