"""What the tests of isokex-migrate share."""

import base64
import contextlib
import csv
import io
import os
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

import isokex
from isokex._migrate import command

KEYS = "--private-key old.key --to new.pub"
PACKAGE = {"PYTHONPATH": str(Path(isokex.__file__).absolute().parents[1])}


def b64(data):
    return base64.b64encode(data).decode()


def rows_of(name="out", **dialect):
    with open(name, newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file, **dialect))


def files():
    """Leaves out a server's audit log."""
    paths = (path for path in Path().iterdir() if path.is_file() and path.name != "audit")
    return {path.name: path.read_bytes() for path in paths}


class MigrateCase(unittest.TestCase):
    program = (sys.executable, "-B", "-m", "isokex._migrate")

    def setUp(self):
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))
        self.client = self.enterContext(isokex.local())
        self.old, self.old_public = self.make_key("old", "x25519")
        self.new, _ = self.make_key("new", "x25519")

    def make_key(self, name, suite):
        pair = self.client.generate_key_pair(suite)
        for end, half in {"key": "private", "pub": "public"}.items():
            Path(f"{name}.{end}").unlink(missing_ok=True)
            isokex.save_key(f"{name}.{end}", getattr(pair, f"{half}_key"), suite=suite, half=half)
        return isokex.load_key(f"{name}.key"), isokex.load_key(f"{name}.pub")

    def encrypt(self, plaintext, **options):
        return self.client.encrypt(self.old_public, plaintext, **options).ciphertext

    def opened(self, cell, decode=base64.b64decode, **options):
        return self.client.decrypt(self.new, decode(cell), **options).plaintext

    def migrate(self, words="--column 2", code=0, table=None, keys=KEYS, names="in --out out"):
        """Runs it in this process. With a table, it starts afresh."""
        if table is not None:
            Path("in").write_bytes(table if isinstance(table, bytes) else table.encode())
            Path("out").unlink(missing_ok=True)
        words = words.split() if isinstance(words, str) else words
        printed = io.StringIO()
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            try:
                found = command.run([*names.split(), *keys.split(), *words])
            except SystemExit as stop:
                found = stop.code
        self.assertEqual(found, code, printed.getvalue())
        return printed.getvalue()

    def refused(self, message, words="--column 2", code=2, **options):
        """The run must fail with this message, and change no file."""
        if (table := options.pop("table", None)) is not None:
            Path("in").write_bytes(table if isinstance(table, bytes) else table.encode())
        before = files()
        self.assertIn(message, self.migrate(words, code, **options))
        self.assertEqual(files(), before)

    def write_long_table(self, rows):
        """Row N holds the text of N % 7, but row 5 is damaged."""
        cells = [b64(self.encrypt(b"%d" % n)) for n in range(7)]
        lines = (f"{n},{'!' if n == 5 else cells[n % 7]}\n" for n in range(rows))
        Path("in").write_text("id,cell\n" + "".join(lines))

    def check_long_table(self):
        _, *rows = rows_of()
        self.assertEqual([row[:2] for row in rows], rows_of("in")[1:])
        self.assertEqual(rows.pop(5)[2:], ["", "BAD_ENCODING"])
        for name, _, cell, error in rows[::97]:
            self.assertEqual(self.opened(cell, aad=name.encode()), b"%d" % (int(name) % 7))
            self.assertEqual(error, "")

    def start(self, words, **options):
        """Starts it as a process, and stops that with SIGSTOP once it has written some rows."""
        words = [*self.program, "in", "--out", "out", *words.split()]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        child = self.enterContext(subprocess.Popen(words, env=os.environ | PACKAGE, **options))
        self.addCleanup(child.kill)
        while not (Path("out.job").exists() and Path("out.job").read_text().count("\n") > 4):
            self.assertIsNone(child.poll())
            time.sleep(0.002)
        child.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, child.pid, os.WSTOPPED)
        self.assertFalse(Path("out").exists())
        return child
