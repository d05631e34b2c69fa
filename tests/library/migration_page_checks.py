"""Runs docs/migration.md as it is written. python_test.py runs this with the installed package."""

import contextlib
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from loadtest.programs import ISOKEX, ISOKEXD, ROOT

PAGE = (ROOT / "docs/migration.md").read_text()
BLOCKS = re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)
PATH = f"{Path(sys.executable).absolute().parent}:{ISOKEX.parent}:{ISOKEXD.parent}"


class Page(unittest.TestCase):
    def setUp(self):
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))

    def printed(self, *blocks):
        script = "\n".join(["trap 'kill $(jobs -p) 2>/dev/null || true' EXIT", *blocks])
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", script],
            env={"PATH": f"{PATH}:{os.environ['PATH']}"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=200,
        )
        self.assertEqual(done.returncode, 0, done.stdout)
        return done.stdout

    def test_the_whole_page(self):
        printed = self.printed(*BLOCKS)
        shown = re.search(r"```\n(Moving .*?)```", PAGE, re.DOTALL)[1]
        counts = ["0 rows are left", "0 rows still need the old key"]
        for words in [shown, *counts, "SUITE_DISABLED", "KEY_REVOKED"]:
            self.assertIn(words, printed)

    def test_damaged_and_changed_rows_are_left(self):
        old_system, _, new_key, move, load, check, *_ = BLOCKS
        damaged = "'AAAA' || substr(sike_key, 5)"
        update = f'sqlite3 app.db "UPDATE accounts SET sike_key = {damaged} WHERE id = {{}}"'
        printed = self.printed(
            old_system,
            new_key,
            update.format(2),
            f"{move.strip()} || echo exit $?",
            update.format(3),
            load,
            check,
        )
        self.assertRegex(printed, "(?s)3 rows: 2 moved, 1 failed.*exit 1.*2 rows are left")

    def test_it_names_every_flag(self):
        flags = set(re.findall(r"--[a-z][a-z-]*", self.printed("isokex-migrate --help")))
        unnamed = {flag for flag in flags if not re.search(rf"{flag}\b(?!-)", PAGE)}
        grouped = {"--derive-salt-hex", "--derive-info-hex", "--help"}
        self.assertEqual({flag for flag in unnamed if not flag.startswith("--tls-")}, grouped)


if __name__ == "__main__":
    unittest.main()
