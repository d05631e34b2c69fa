"""Runs study_checks.py in Debian's Python, which has PARI."""

import subprocess
import unittest

from loadtest.programs import BUILT, ROOT


class Study(unittest.TestCase):
    def test_against_pari(self) -> None:
        subprocess.run(
            ["/usr/bin/python3", "-B", "-m", "tests.examples.study_checks"],
            cwd=ROOT,
            env={"PYTHONPATH": BUILT / "library/python"},
            check=True,
        )
