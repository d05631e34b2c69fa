"""isokex batch, and its page."""

import base64
import functools
import json
import os
import re
import resource
import signal
import subprocess
import time
import unittest
from pathlib import Path
from typing import Any

from loadtest.processes import Server, fetch, run_server
from tests.cli.case import ALICE, BOB, ISOKEX, ISOKEXD, ROOT, Case

SIKE = "--suite sike-p434"


def results(name: str = "out") -> list[dict[str, Any]]:
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


def write_records(count: int, operation: dict[str, Any]) -> None:
    Path("in").write_text(
        "".join(json.dumps({"id": str(n)} | operation) + "\n" for n in range(count))
    )


def check_ids(test: Case, count: int) -> None:
    test.assertEqual([result["id"] for result in results()], list(map(str, range(count))))


def metric(server: Server, name: str) -> float:
    page = fetch(f"http://{server.metrics}/metrics").decode()
    [value] = re.findall(rf"(?m)^{name} (\S+)$", page)
    return float(value)


class Lines(Case):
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
        check_ids(self, 300)
        self.assertEqual(
            [result["decapsulate"]["shared_secret"] for result in results()],
            [each["shared_secret"] for each in sent],
        )
        self.assertEqual(Path("out").stat().st_mode & 0o777, 0o600)

    def test_a_suite_is_spelled_as_in_a_flag(self) -> None:
        line = '{"validate_public_key": {"suite": "X25519-CTIDH1024", "public_key": "AAAA"}}'
        self.assertIn("CTIDH_1024_X25519", self.isokex("batch --lines - --out -", 1, stdin=line))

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

    def test_utf16_needs_its_mark(self) -> None:
        text = '{"id": "\u00e9\U0001f511", "generate_key_pair": {"suite": "x25519"}}\r\n' * 2000
        for encoding in ["utf-16-le", "utf-16-be"]:
            Path("in").write_bytes(text.encode(encoding))
            self.isokex("batch --lines in --out out", 2)
            self.assertIn("UTF-16", self.stderr)
            self.assertEqual(os.listdir(), ["in"])
            Path("in").write_bytes(f"\ufeff{text}".encode(encoding))
            lines = self.isokex("batch --lines in --out -").splitlines()
            self.assertEqual(
                [json.loads(line)["id"] for line in lines], ["\u00e9\U0001f511"] * 2000
            )

    def test_an_empty_or_false_answer_is_written(self) -> None:
        self.generate("--suite x25519", "a")
        sent = self.call("encrypt - --suite x25519 --public-key a.pub --format base64")
        operations = [
            {"decrypt": sent},
            {"validate_public_key": {"public_key": "AAAA"}},
        ]
        Path("in").write_text("".join(json.dumps(each) + "\n" for each in operations))
        Path("whole").write_text(json.dumps({"operations": operations}))
        flags = "--suite x25519 --private-key a.key"
        self.isokex(f"batch --lines in --out out {flags}", 1)
        opened, verdict = results()
        self.assertEqual(opened, {"decrypt": {"plaintext": ""}})
        self.assertIs(verdict["validate_public_key"]["valid"], False)
        self.assertEqual(json.loads(self.isokex(f"batch whole {flags}"))["results"], results())
        self.assertEqual(json.loads(self.isokex("batch -", stdin="{}")), {"results": []})

    def test_a_key_file_supplies_its_suite_and_role(self) -> None:
        public = self.generate(BOB, "b")
        write_records(1, {"derive_public_key": {}})
        self.isokex("batch --lines in --out out --private-key b.key")
        derived = results()[0]["derive_public_key"]["public_key"]
        self.assertEqual(base64.b64decode(derived).hex(), public)

    def test_one_batch_from_a_file(self) -> None:
        server = self.enterContext(run_server(ISOKEXD))
        for out, where in {"local": "", "remote": f"--server {server.address}"}.items():
            operations = [{"generateKeyPair": {"suite": "SUITE_X_WING"}}, {"encapsulate": {}}]
            Path("in").write_text(json.dumps({"operations": operations}), "utf-16")
            self.isokex(f"batch in {where}", 2)
            self.isokex(f"batch in --out {out} {where}", 1)
            made, failed = json.loads(Path(out).read_text())["results"]
            self.assertEqual(len(base64.b64decode(made["generate_key_pair"]["public_key"])), 1216)
            self.assertEqual(failed["failure"]["reason"], "REASON_BAD_FIELD")
            self.assertEqual(Path(out).stat().st_mode & 0o777, 0o600)
            self.assertNotIn("broken", self.stderr)
            weak = [{"encapsulate": {"suite": "SUITE_SIKE_P434"}}] * 2
            Path("in").write_text(json.dumps({"operations": weak}))
            self.isokex(f"batch in {where}", 1)
            self.assertEqual(self.stderr.count("SIKE_P434 is broken"), 1)
            Path("in").write_text(json.dumps({"operations": [{}] * 1025}))
            refused = self.call(f"batch in {where}", 2)
            self.assertEqual(refused["error"]["reason"], "BATCH_TOO_LARGE")


def files() -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def write_private(name: str, content: bytes) -> None:
    Path(name).write_bytes(content)
    Path(name).chmod(0o600)


class Resume(Case):
    def refused(self, flags: str, cause: str, stdin: str = "") -> None:
        before = files()
        self.isokex(f"batch --resume {flags}", 2, stdin)
        self.assertIn(cause, self.stderr)
        self.assertEqual(files(), before)

    def interrupt(self, flags: str = "") -> bytes:
        """Leaves two results and a half in "out", and returns them all."""
        self.isokex(f"batch --lines in --out out {flags}")
        whole = Path("out").read_bytes()
        os.truncate("out", len(b"".join(whole.splitlines(keepends=True)[:2])) + 20)
        return whole

    def test_after_a_full_disk_and_a_kill(self) -> None:
        write_records(20_000, {"generate_key_pair": {"suite": "x25519"}})
        command = [ISOKEX, "batch", "--lines=in", "--out=out", "--resume"]
        for limit in [10, 100, 50_001]:
            full = subprocess.run(
                command,
                capture_output=True,
                text=True,
                preexec_fn=functools.partial(
                    resource.setrlimit, resource.RLIMIT_FSIZE, (limit, limit)
                ),
            )
            self.assertEqual((full.returncode, "--resume" in full.stderr), (2, True))
        kept = Path("out").read_text()
        self.assertGreater(len(results()), 200)
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as run:
            while Path("out").stat().st_size < 100_000 and run.poll() is None:
                time.sleep(0.002)
            run.kill()
        self.isokex("batch --lines in --out out", 2)
        self.assertEqual(self.call("batch --lines in --out out --resume")["records"], 20_000)
        check_ids(self, 20_000)
        self.assertTrue(Path("out").read_text().startswith(kept))

    def test_only_the_same_input_and_flags_go_on(self) -> None:
        for name in "ab":
            self.generate("--suite x25519", name)
            self.isokex(f"keyring add ring-{name} same-id")
        write_records(5, {"derive_public_key": {}})
        flags = "--suite x25519 --private-key a.key --keyring ring-a"
        whole = self.interrupt(flags)
        for other in [
            flags.replace("a.key", "b.key"),
            flags.replace("ring-a", "ring-b"),
            f"{flags} --caller somebody",
            "--suite x25519 --keyring ring-a",
        ]:
            self.refused(f"--lines in --out out {other}", "started with another")

        text = Path("in").read_text()
        same_ids = text.replace("derive_public_key", "generate_key_pair")
        for other in [same_ids, text + text, text.replace('"4"', '"5"')]:
            Path("other").write_text(other)
            self.refused(f"--lines other --out out {flags}", "another input")
        for other in [same_ids, text.splitlines()[0], ""]:
            self.refused(f"--lines - --out out {flags}", "another input", other)

        self.isokex(f"batch --lines - --out out --resume {flags}", stdin=text)
        self.assertEqual(Path("out").read_bytes(), whole)

    def test_the_suite_and_the_role_belong_to_the_job(self) -> None:
        write_records(3, {"generate_key_pair": {}})
        self.interrupt(ALICE)
        for other in [BOB, ALICE.replace("434", "503")]:
            self.refused(f"--lines in --out out {other}", "started with another")

    def test_no_other_file_is_touched(self) -> None:
        write_records(3, {"generate_key_pair": {"suite": "x25519"}})
        self.isokex("batch --lines in --out theirs")
        strangers = [b"{", b'{"ours": 1}', b"notes\n", b"\n", b"\0", files()["theirs"]]
        for content in strangers:
            write_private("stranger", content)
            self.refused("--lines in --out stranger", "no .job file")
        whole = self.interrupt()
        for content in [*strangers, whole + b"{", whole + whole, whole.replace(b'"1"', b'"7"')]:
            write_private("out", content)
            self.refused("--lines in --out out", "does not vouch")

        os.link("in", "link")
        write_private("empty", b"")
        for flags in ["in --out in", "in --out link", "empty --out empty", "new --out new"]:
            self.refused(f"--lines {flags}", "the same file")
        write_private("taken.job", b"notes")
        self.refused("--lines in --out taken", "taken by another file")
        self.refused("--lines missing --out empty", "cannot open")

    def test_no_secret_goes_where_others_can_read(self) -> None:
        write_records(3, {"generate_key_pair": {"suite": "x25519"}})
        self.interrupt()
        self.assertEqual(Path("out.job").stat().st_mode & 0o777, 0o600)
        Path("empty").touch()
        for name, mode in {"out": 0o640, "empty": 0o644}.items():
            os.chmod(name, mode)
            self.refused(f"--lines in --out {name}", "others have access")

    def test_a_pipe_is_refused_at_once(self) -> None:
        write_records(3, {"generate_key_pair": {"suite": "x25519"}})
        os.mkfifo("pipe", 0o600)
        os.mkfifo("out.job", 0o600)
        os.symlink("nowhere", "dangling")
        for flags in ["in --out pipe", "pipe --out pipe", "in --out out", "in --out dangling"]:
            self.refused(f"--lines {flags}", "not a regular file")
        self.refused("--lines in --out -", "needs a file")


class OnAServer(Case):
    def test_an_overloaded_server_fails_nothing(self) -> None:
        write_records(1500, {"generate_key_pair": {"suite": "x-wing"}})
        with run_server(ISOKEXD, "--workers=1", "--max_queue_ms=1") as server:
            self.assertEqual(
                self.call(f"batch --lines in --out out --server {server.address}")["failed"], 0
            )
            self.assertIn("OVERLOADED", server.process.output())
        check_ids(self, 1500)

    def test_costly_operations_go_in_small_batches_and_none_is_wasted(self) -> None:
        count = 24
        self.isokex("keyring add ring")
        self.generate("--suite ctidh-512 --seal --keyring ring", "a")
        write_records(count, {"derive_public_key": {}})
        with run_server(ISOKEXD, "--workers=1", "--keyring=ring", "--max_queue_ms=99999") as server:
            flags = f"--private-key a.key --server {server.address} --timeout-seconds 10"
            self.call(f"batch --lines in --out out {flags}")
            self.assertEqual(server.operations(), count)
            self.assertGreater(metric(server, "isokex_batch_size_count"), count / 4)
            self.assertEqual(metric(server, "isokex_dropped_operations_total"), 0)
        check_ids(self, count)

    def test_cheap_operations_go_in_large_batches(self) -> None:
        write_records(2000, {"generate_key_pair": {"suite": "x25519"}})
        with run_server(ISOKEXD) as server:
            self.call(f"batch --lines in --out out --server {server.address}")
            self.assertLess(metric(server, "isokex_batch_size_count"), 40)

    def test_a_silent_server_ends_the_run_and_it_resumes(self) -> None:
        write_records(1000, {"generate_key_pair": {"suite": "x25519"}})
        with run_server(ISOKEXD) as server:
            flags = f"--lines in --out out --resume --server {server.address}"
            server.process.child.send_signal(signal.SIGSTOP)
            try:
                self.isokex(f"batch {flags} --timeout-seconds 1", 3)
            finally:
                server.process.child.send_signal(signal.SIGCONT)
            self.assertIn("timeout of 1s", self.stderr)
            self.call(f"batch {flags}")
        check_ids(self, 1000)

    def test_the_longest_messages_fit_in_replies(self) -> None:
        public = base64.b64encode(bytes.fromhex(self.generate("--suite x-wing", "a"))).decode()
        message = base64.b64encode(bytes(65536)).decode()
        write_records(200, {"encrypt": {"public_key": public, "plaintext": message}})
        with run_server(ISOKEXD) as server:
            self.call(f"batch --lines in --out out --suite x-wing --server {server.address}")
        self.assertEqual(
            self.call("batch --lines in --out out --suite x-wing --resume")["failed"], 0
        )
        check_ids(self, 200)


def blocks(page: str) -> list[str]:
    return re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


class Pages(Case):
    def run_script(self, *parts: str, code: int = 0) -> subprocess.CompletedProcess[str]:
        script = "\n".join(["trap 'kill $(jobs -p) 2>/dev/null || true' EXIT", *parts])
        path = {"PATH": f"{ISOKEX.parent}:{ISOKEXD.parent}:{os.environ['PATH']}"}
        done = subprocess.run(
            ["bash", "-exc", script], env=path, capture_output=True, text=True, timeout=200
        )
        self.assertEqual(done.returncode, code, done.stderr)
        return done

    def test_the_page_on_batches(self) -> None:
        printed = self.run_script(*blocks("docs/batch.md")).stdout
        shown = "".join(printed.splitlines(keepends=True)[:2])
        self.assertIn(f"```\n{shown}```", (ROOT / "docs/batch.md").read_text())


if __name__ == "__main__":
    unittest.main()
