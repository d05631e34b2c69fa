"""isokex batch --lines, and the guide to a migration."""

import base64
import json
import os
import re
import resource
import subprocess
import time
import unittest
from pathlib import Path
from typing import Any

from loadtest.processes import run_server
from tests.cli.case import ISOKEX, ISOKEXD, ROOT, Case

SIKE = "--suite sike-p434"


def results(name: str = "out") -> list[dict[str, Any]]:
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


def write_records(count: int, operation: dict[str, Any]) -> None:
    Path("in").write_text(
        "".join(json.dumps({"id": str(n)} | operation) + "\n" for n in range(count))
    )


class Lines(Case):
    def check_ids(self, count: int) -> None:
        self.assertEqual([result["id"] for result in results()], list(map(str, range(count))))

    def test_stored_ciphertexts_open_in_order(self) -> None:
        public = base64.b64encode(bytes.fromhex(self.generate(SIKE, "a"))).decode()
        write_records(300, {"encapsulate": {"public_key": public}})
        self.call(f"batch --lines in --out sent {SIKE}")
        sent = [result["encapsulate"] for result in results("sent")]
        lines = "".join(
            json.dumps({"id": n, "decapsulate": {"ciphertext": each["ciphertext"]}}) + "\n"
            for n, each in enumerate(sent)
        )
        summary = self.isokex(f"batch --lines - --out out {SIKE} --private-key a.key", stdin=lines)
        self.assertEqual(summary, "300 records: 300 succeeded, 0 failed\n")
        self.check_ids(300)
        self.assertEqual(
            [result["decapsulate"]["shared_secret"] for result in results()],
            [each["shared_secret"] for each in sent],
        )
        self.assertEqual(Path("out").stat().st_mode & 0o777, 0o600)

    def test_it_works_between_two_pipes(self) -> None:
        line = '{"id": "only", "generate_key_pair": {"suite": "x-wing"}}\n'
        self.assertEqual(
            json.loads(self.isokex("batch --lines - --out -", stdin=line))["id"], "only"
        )

    def test_a_bad_line_fails_alone_and_names_its_place(self) -> None:
        secret = "c2VjcmV0c2VjcmV0c2VjcmV0c2VjcmV0*"
        lines = [
            '{"id": "ok", "generateKeyPair": {"suite": "x-wing"}}',
            "",
            '{"generate_key_pair": {"suite": "sidh_p434", "role": "Alice"},'
            ' "id": "a \\"suite\\": \\\\"}',
            '{"generate_key_pair": {"suit": "X_WING"}, "id": "typo"}',
            f'{{"id": "value", "decapsulate": {{"private_key": {{"raw": "{secret}"}}}}}}',
            '{"id": "cut", "generate_key_pair": {"suite"',
            "  \t",
            "id,ciphertext",
            '{"id": "short", "encapsulate": {"suite": "X_WING", "public_key": "AAAA"}}',
            '{"id": "long", "encapsulate": {"public_key": "' + "A" * 600_000 + '"}}',
            '{"id": "' + "x" * 257 + '", "generate_key_pair": {"suite": "x-wing"}}',
        ]
        for end in ["\n", "\r\n", "\r"]:
            Path("in").write_bytes(end.join(lines).encode("utf-8-sig"))
            summary = self.call("batch --lines in --out out", 1)
            self.assertEqual(summary["reasons"], {"BAD_FIELD": 6, "WRONG_LENGTH": 1})
            self.assertEqual(
                [result.get("id") for result in results()],
                ["ok", 'a "suite": \\', "typo", "value", "cut", None, "short", "long", None],
            )
            messages = [result["failure"]["message"] for result in results()[2:]]
            patterns = [
                "line 4: .*suit'",
                "line 5: .*private_key.raw",
                "line 6: ",
                "line 8: ",
                "line 9: public_key",
                "line 10: .*longer",
                "line 11: id",
            ]
            for message, pattern in zip(messages, patterns, strict=True):
                self.assertRegex(message, pattern)
            self.assertNotIn(secret[:8], Path("out").read_text())
            self.assertEqual(self.call("batch --lines in --out out --resume", 1), summary)
            os.remove("out")

    def test_utf16_is_refused_by_name(self) -> None:
        for encoding in ["utf-16", "utf-16-le", "utf-16-be"]:
            Path("in").write_text("{}\n", encoding)
            self.isokex("batch --lines in --out out", 2)
            self.assertIn("UTF-16", self.stderr)
            self.assertFalse(Path("out").exists())

    def test_resume_after_a_full_disk_and_a_kill(self) -> None:
        write_records(20_000, {"generate_key_pair": {"suite": "x25519"}})
        command = [ISOKEX, "batch", "--lines=in", "--out=out", "--resume"]
        full = subprocess.run(
            command,
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_001, 50_001)),
        )
        self.assertEqual((full.returncode, "--resume" in full.stderr), (2, True))
        kept = Path("out").read_text().rpartition("\n")[0]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as run:
            while Path("out").stat().st_size < 100_000 and run.poll() is None:
                time.sleep(0.002)
            run.kill()
        self.isokex("batch --lines in --out out", 2)
        self.assertEqual(self.call("batch --lines in --out out --resume")["records"], 20_000)
        self.check_ids(20_000)
        self.assertTrue(Path("out").read_text().startswith(kept))

    def test_resume_refuses_what_is_not_its_own(self) -> None:
        write_records(3, {"generate_key_pair": {"suite": "x25519"}})
        other = '{"id": "7", "failure": {"code": 3}}\n'
        for content, cause in {
            other: "another input",
            "notes": "no Result",
            Path("in").read_text(): "no Result",
        }.items():
            Path("out").write_text(content)
            self.isokex("batch --lines in --out out --resume", 2)
            self.assertIn(cause, self.stderr)
            self.assertEqual(Path("out").read_text(), content)

    def test_an_overloaded_server_fails_nothing(self) -> None:
        write_records(1500, {"generate_key_pair": {"suite": "x-wing"}})
        with run_server(ISOKEXD, "--workers=1", "--max_queue_ms=1") as server:
            self.assertEqual(
                self.call(f"batch --lines in --out out --server {server.address}")["failed"], 0
            )
            self.assertIn("OVERLOADED", server.process.output())
        self.check_ids(1500)


class Guide(Case):
    def test_the_commands_of_the_migration(self) -> None:
        script = "".join(
            re.findall(r"```sh\n(.*?)```", (ROOT / "docs/migration.md").read_text(), re.DOTALL)
        )
        path = {"PATH": f"{ISOKEX.parent}:{ISOKEXD.parent}:{os.environ['PATH']}"}
        done = subprocess.run(
            ["bash", "-exc", f"trap 'kill $(jobs -p) 2>/dev/null || true' EXIT\n{script}"],
            env=path,
            capture_output=True,
            text=True,
            timeout=200,
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("SUITE_DISABLED", done.stderr)


if __name__ == "__main__":
    unittest.main()
