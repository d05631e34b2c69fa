"""The command's tokens, the ids of its calls, and its keyring from a program."""

import base64
import json
import os
import subprocess
import time
import unittest
from pathlib import Path

from loadtest.processes import run_server
from tests.cli import issuer
from tests.cli.case import ISOKEX, ISOKEXD, ROOT, Case

OPENSSL = ROOT / "external/env/bin/openssl"
FILE_KEY = "sixteen byte key"


class CredentialsCase(Case):
    def run_words(self, *words, code=0, **options):
        done = subprocess.run([ISOKEX, *words], capture_output=True, text=True, **options)
        self.assertEqual(done.returncode, code, done.stderr)
        return done.stdout + done.stderr

    def make_identity(self, *where):
        outputs = ["--private-key-out=sealed", "--public-key-out=pub"]
        self.run_words("generate", "--suite=x-wing", "--seal", *outputs, *where)
        self.run_words("convert", "sealed", "--format=age", "--out=identity", *where)
        age = "--info age-encryption.org/mlkem768x25519 --aead chacha20-poly1305 --format raw"
        self.isokex(f"encrypt - --public-key pub {age} --ciphertext-out message", stdin=FILE_KEY)

    def plugin_opens(self):
        """Asks the plugin as age does, from another folder."""
        bare = lambda data: base64.b64encode(data).decode().rstrip("=")  # noqa: E731
        message = Path("message").read_bytes()
        question = (
            f"-> add-identity {Path('identity').read_text().split()[-1]}\n\n"
            f"-> recipient-stanza 0 mlkem768x25519 {bare(message[:-32])}\n{bare(message[-32:])}\n"
            "-> done\n\n-> ok\n\n"
        )
        os.makedirs("elsewhere", exist_ok=True)
        said = self.run_words("--age-plugin=identity-v1", input=question, cwd="elsewhere")
        return said == f"-> file-key 0\n{bare(FILE_KEY.encode())}\n-> done\n\n"


class Tokens(CredentialsCase):
    def setUp(self):
        super().setUp()
        self.issuer = issuer.Issuer(OPENSSL)
        self.isokex("keyring add keyring")
        flags = ["--listen=unix:socket", "--keyring=keyring", *self.issuer.server_flags]
        self.enterContext(run_server(ISOKEXD, *flags))
        self.where = "--server unix:socket --token-file token"
        self.generate_words = "generate --suite x25519 --private-key-out key"

    def test_a_token_is_read_as_it_was_saved(self):
        token = self.issuer.token("web")
        for encoding in ["ascii", "utf-8-sig", "utf-16"]:
            Path("token").write_text(f"{token}\r\n", encoding)
            self.call(f"{self.generate_words}-{encoding}")
        self.isokex(f"{self.generate_words} --server unix:socket --token-file -", stdin=token)
        self.assertEqual(issuer.audited("caller"), [("web",)] * 4)

    def test_a_refused_token_is_not_shown(self):
        token = self.issuer.token("web", seconds=-3600)
        Path("token").write_text(token)
        printed = self.run_words(*f"{self.generate_words} {self.where}".split(), code=3)
        self.assertIn("BAD_TOKEN", printed)
        self.assertEqual([part for part in token.split(".") if part in printed], [])

    def test_a_batch_follows_a_rotation(self):
        Path("token").write_text(self.issuer.token("web"))
        words = f"batch --lines - --suite x25519 --out out {self.where}"
        batch = self.enterContext(subprocess.Popen([ISOKEX, *words.split()], stdin=subprocess.PIPE))
        self.addCleanup(batch.kill)

        def callers_of_more_lines():
            """Feeds the run until it has answered a line that it read after this was called."""
            name = str(time.monotonic())
            line = json.dumps({"id": name, "generate_key_pair": {}}) + "\n"
            while not (Path("out").exists() and name in Path("out").read_text()):
                self.assertIsNone(batch.poll())
                batch.stdin.write(line.encode() * 50)
                batch.stdin.flush()
                time.sleep(0.05)
            lines = Path("audit").read_text().split("\n")[:-1]
            return {json.loads(line)["caller"] for line in lines if name in line}

        self.assertEqual(callers_of_more_lines(), {"web"})
        Path("token").write_text("")
        self.assertEqual(callers_of_more_lines(), {"web"})
        issuer.replace("token", self.issuer.token("job"))
        self.assertEqual(callers_of_more_lines(), {"job"})
        batch.stdin.close()
        self.assertEqual(batch.wait(), 0)

    def test_an_identity_names_the_file_and_not_the_token(self):
        Path("token").write_text(self.issuer.token("web"))
        self.make_identity(*self.where.split())
        self.assertTrue(self.plugin_opens())
        Path("token").write_text(self.issuer.token("job"))
        self.assertFalse(self.plugin_opens())


class Headers(CredentialsCase):
    def test_the_ids_reach_the_audit_log(self):
        Path("in").write_text('{"generate_key_pair": {"suite": "x25519"}}')
        with run_server(ISOKEXD, "--audit_log=audit") as server:
            for words, name in {
                "generate --suite x25519 --private-key-out key": 'say "hi"',
                "batch --lines in --out out": "a" * 128,
            }.items():
                ids = [f"--traceparent={issuer.TRACEPARENT}", f"--request-id={name}"]
                self.run_words(*words.split(), f"--server={server.address}", *ids)
                self.assertEqual(
                    issuer.audited("trace_id", "request_id")[-1], (issuer.TRACE_ID, name)
                )

    def test_bad_values_are_refused_before_any_call(self):
        health = ["health", "--server=unix:none"]
        for flag, values in {
            "--traceparent": issuer.BAD_TRACEPARENTS,
            "--request-id": issuer.BAD_REQUEST_IDS,
        }.items():
            for value in values:
                self.assertIn(f"{flag} must be", self.run_words(*health, flag, value, code=2))
        for content in issuer.BAD_TOKEN_FILES:
            Path("token").write_text(content)
            printed = self.run_words(*health, "--token-file=token", code=2)
            self.assertRegex(printed, "--token-file: ")
            self.assertNotIn("hidden", printed)
        self.assertNotIn("hidden", self.run_words(*health, "--token-file=hidden.a.b", code=2))
        for flag in ["--token-file", "--traceparent", "--request-id"]:
            self.assertIn(f"{flag} needs --server", self.run_words("demo", flag, "x", code=2))

    def test_a_token_stays_on_loopback_without_tls(self):
        Path("token").write_text("token")
        with run_server(ISOKEXD) as server:
            beyond = server.address.replace("127.0.0.1", "0.0.0.0")
            self.isokex(f"health --server {beyond} --allow-plaintext --token-file token", 2)
        self.assertIn("a token never crosses", self.stderr)


class KeyringCommand(CredentialsCase):
    flag = "--keyring-command=cat 'my keyring'"

    def setUp(self):
        super().setUp()
        self.run_words("keyring", "add", "my keyring")
        outputs = ["--private-key-out=sealed", "--public-key-out=pub"]
        self.run_words("generate", "--suite=x-wing", "--seal", *outputs, self.flag, "--caller=web")

    def test_every_command_with_a_keyring_takes_it(self):
        for command in json.loads(self.isokex("--help-json"))["commands"]:
            names = [flag["name"] for flag in command["flags"]]
            self.assertEqual("keyring" in names, "keyring-command" in names, command["name"])
        Path("in").write_text('{"derive_public_key": {}}')
        for words in [
            "public-key --private-key sealed",
            "inspect sealed",
            "validate sealed",
            "batch --lines in --private-key sealed --out -",
        ]:
            self.assertEqual(
                self.run_words(*words.split(), "--caller=web", self.flag),
                self.run_words(*words.split(), "--caller=web", "--keyring=my keyring"),
            )

    def test_it_is_never_ignored(self):
        self.assertIn("BAD_SEALED_KEY", self.run_words("validate", "sealed", self.flag, code=1))
        self.generate("--suite x-wing", "raw")
        words = ["convert", "raw.key", "--format=age", "--out=secret", self.flag]
        self.assertIn("seal it first", self.run_words(*words, code=2))

    def test_no_identity_holds_it(self):
        words = ["convert", "sealed", "--format=age", "--out=identity", self.flag]
        self.assertIn("starts no program", self.run_words(*words, code=2))

    def test_faults_are_named(self):
        for words, message in [
            ([self.flag, "--keyring=my keyring"], "not both"),
            ([self.flag, "--server=unix:none"], "--keyring-command is not for --server"),
            (["--keyring-command=false"], "--keyring-command: "),
            (["--keyring-command=echo hidden"], "--keyring-command: "),
        ]:
            done = subprocess.run(
                [ISOKEX, "demo", "--seal", *words], capture_output=True, text=True
            )
            self.assertEqual(done.returncode, 2, done.stderr)
            self.assertIn(message, done.stderr)
            self.assertNotIn("hidden", done.stderr)


if __name__ == "__main__":
    unittest.main()
