"""Runs the commands of the README and the manuals as they are written, in a fresh clone."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from loadtest.certificates import self_signed
from loadtest.processes import Process, Server, run_server
from loadtest.programs import BUILT, ISOKEX, ISOKEXD, ROOT, pinned
from tests.newcomer import blocks, clone, run_at_home, run_script, users_variables

# Every other page with a block, and why this file does not run it.
ELSEWHERE = {
    "docs/aarch64.md": "tests/aarch64/packages_test.py runs it",
    "docs/age.md": "//tests/age:plugin_test runs it",
    "docs/api.md": "examples_test.py runs it",
    "docs/batch.md": "//tests/cli:lines_test runs it",
    "docs/cli.md": "//tests/cli:cli_test runs it",
    "docs/deployment.md": "tests/deploy runs it, as far as that needs no Docker engine",
    "docs/highctidh.md": "tests/interop/highctidh_test.py runs it",
    "docs/key-files.md": "tests/cli runs it",
    "docs/load-testing.md": "it repeats the README",
    "docs/migration.md": "tests/library/python_test.py runs it",
    "docs/performance.md": "it is a benchmark",
    "docs/sealed-keys.md": "tests/cli runs it",
}


class Manuals(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        cls.clone = clone()

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_no_page_is_forgotten(self) -> None:
        pages = {
            str(path.relative_to(ROOT)) for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
        }
        self.assertEqual(
            set(filter(blocks, pages)),
            {"README.md", "docs/operations.md", "docs/runbook.md", *ELSEWHERE},
        )

    def test_the_first_exchange_and_the_callers(self) -> None:
        start, *first_steps, _ = blocks("README.md")
        serve, test = (line.partition("#")[0].strip() for line in start.splitlines())
        self.assertIn(f"step tests {test}\n", (ROOT / ".ci/run").read_text())
        # Built first, so that the server's start is all that is waited for.
        run_script("./bazelw build //service:isokexd", self.clone)
        variables = [f"{name}={value}" for name, value in users_variables().items()]
        with Process(
            ["env", "-iC", self.clone, *variables, "bash", "-c", f"exec {serve}"]
        ) as process:
            self.assertEqual(Server(process).address, "127.0.0.1:50051")
            printed = run_script("".join(first_steps), self.clone)
            secret = "(shared_secret: [0-9a-f]{64}\n)"
            self.assertRegex(printed, f"^attack at dawn\n{secret}\\1{secret}\\2$")

        # The examples need a server with a keyring.
        subprocess.run([ISOKEX, "keyring", "add", self.folder / "keyring"], check=True)
        with run_server(ISOKEXD, "--listen=127.0.0.1:50051", f"--keyring={self.folder}/keyring"):
            rows = re.findall(r"(?m)^\| \[.*\) \| `(.*)` \|$", (ROOT / "docs/api.md").read_text())
            self.assertEqual(len(rows), 3)
            for row in rows:
                printed = run_script(row.replace("`<br>`", "\n"), self.clone)
                self.assertIn("both sides hold the same 32-byte secret\n", printed)

    def test_install_deploy_and_size(self) -> None:
        # The default load is more than a slow machine can serve.
        light = "--ignore-timing --rate 2 --max-rate 8 --seconds 2 --suites x-wing"
        script = blocks("README.md")[-1].replace("run.sh ramp", f"run.sh ramp {light}")
        pinned("k6", "k6")  # Installers' settings are in the real home.
        self.assertIn("secrets_agree: true", run_at_home(script))
        for output in ["isokex-image.tar", "loadtest-report.html"]:
            self.assertGreater((self.clone / output).stat().st_size, 10_000)

    def test_the_operators_server(self) -> None:
        [serve] = blocks("docs/operations.md")
        [make_keyring] = blocks("docs/runbook.md")
        certificate, _ = self_signed(pinned("libraries", "openssl"), self.folder, "tls")
        shutil.copy(certificate, self.folder / "ca.crt")
        (self.folder / "bazel-bin").symlink_to(BUILT)
        run_script(make_keyring, self.folder, PATH=f"{ISOKEX.parent}:{os.defpath}")
        subprocess.run([ISOKEX, "keyring", "add", "keyring"], cwd=self.folder, check=True)
        # It listens on every address, so it gets a network of its own.
        alone = ["unshare", "--map-root-user", "--net", "--wd", self.folder]
        with Process([*alone, "bash", "-c", f"exec {serve}"]) as process:
            process.wait_until(lambda: '"listen":"0.0.0.0:50051"' in process.output(), "start")
            self.assertEqual(process.stop(), 0)
