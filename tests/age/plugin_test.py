"""Runs the real age with age-plugin-isokex, against keyrings and against servers on loopback."""

import base64
import contextlib
import json
import os
import random
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from loadtest.certificates import self_signed
from loadtest.processes import free_address, run_server

ROOT = Path.cwd()
ISOKEXD = ROOT / "service/isokexd"
OPENSSL = ROOT / "external/env/bin/openssl"
# This is longer than one chunk of age, and than what Encrypt takes.
CONTENT = random.Random(1).randbytes(200_000)


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(contextlib.chdir(self.folder))
        Path("bin").mkdir()
        for name in ["isokex", "age-plugin-isokex"]:
            Path("bin", name).symlink_to(ROOT / "cli/isokex")
        path = f"{self.folder}/bin:{ROOT}/external/age/bin:{os.environ['PATH']}"
        self.variables = os.environ | {"PATH": path}
        Path("backup").write_bytes(CONTENT)
        self.sh("isokex keyring add keyring")

    def sh(self, script, code=0, stdin=b""):
        command = ["bash", "-eo", "pipefail", "-c", script]
        done = subprocess.run(command, input=stdin, capture_output=True, env=self.variables)
        self.stderr = done.stderr.decode()
        self.assertEqual(done.returncode, code, self.stderr)
        return done.stdout

    def make_key(self, name, where="--keyring keyring", options=""):
        """Writes NAME.sealed, NAME.recipient and NAME.identity."""
        self.sh(f"""
            isokex generate --suite x-wing --seal {where} {options} \\
              --private-key-out {name}.sealed --public-key-out {name}.pub
            isokex convert {name}.pub --format age --out {name}.recipient
            isokex convert {name}.sealed --format age {where} --out {name}.identity""")

    def assert_opens(self, identities, file="backup.age"):
        self.assertEqual(self.sh(f"age -d {identities} {file}"), CONTENT)

    def assert_fails(self, script, words, code=1):
        self.assertEqual(self.sh(script, code), b"")
        self.assertRegex(self.stderr, words)


class WithAKeyring(Case):
    def setUp(self):
        super().setUp()
        self.make_key("my")
        self.sh("age -R my.recipient -o backup.age backup")

    def test_the_identity_works_from_any_folder_and_after_a_rotation(self):
        self.sh("isokex keyring add keyring next; isokex keyring promote keyring next")
        self.assertEqual(self.sh("mkdir far; cd far; age -d -i ../my.identity ../*.age"), CONTENT)
        self.assertEqual(Path("my.identity").stat().st_mode & 0o777, 0o600)

    def test_a_file_for_several_recipients_opens_for_each(self):
        self.make_key("other")
        self.sh("""age-keygen -pq -o native; age-keygen -y native >native.recipient
            age -a -R native.recipient -R other.recipient -R my.recipient -o all.age backup""")
        for identity in ["my.identity", "other.identity", "native"]:
            self.assert_opens(f"-i {identity}", "all.age")

    def test_another_keys_file_is_left_to_the_other_identities(self):
        self.make_key("other")
        self.assert_fails("age -d -i other.identity backup.age", "no identity matched")
        self.assert_opens("-i other.identity -i my.identity")
        self.sh("age-keygen -o classic; age -e -i classic -o classic.age backup")
        self.assert_opens("-i my.identity -i classic", "classic.age")

    def test_a_raw_key_becomes_an_identity_that_needs_no_plugin(self):
        self.sh("""isokex generate --suite x-wing --private-key-out raw.key --public-key-out raw.pub
            isokex convert raw.key --format age --out raw.identity
            isokex convert raw.pub --format age | age -R /dev/stdin -o raw.age backup
            rm bin/age-plugin-isokex""")
        self.assert_opens("-i raw.identity", "raw.age")
        self.assert_fails(
            "isokex convert raw.key --format age --keyring keyring --out x", "seal it first", 2
        )
        self.assertFalse(Path("x").exists())

    def test_faults_are_told_in_words(self):
        self.assert_fails("age -e -i my.identity backup", "only decrypts")
        self.sh("mv keyring old")
        self.assert_fails("age -d -i my.identity backup.age", "--keyring: cannot open")
        self.sh("isokex keyring add keyring new")
        self.assert_fails("age -d -i my.identity backup.age", "SEALING_KEY_UNAVAILABLE")

    def test_convert_refuses_an_identity_that_could_not_work(self):
        self.sh("isokex generate --suite ml-kem-768 --seal --keyring keyring --private-key-out kem")
        for words, message in [
            ("my.sealed", "give --server or --keyring"),
            ("my.sealed --keyring <(cat keyring)", "regular file"),
            ("my.sealed --keyring backup", "--keyring"),
            ("my.sealed --server example.invalid:1", "unprotected"),
            ("kem --keyring keyring", "X.WING|x-wing"),
        ]:
            with self.subTest(words):
                self.assert_fails(f"isokex convert {words} --format age --out x", message, 2)
                self.assertFalse(Path("x").exists())

    def test_a_damaged_stanza_is_an_error_and_unknown_commands_are_ignored(self):
        identity = Path("my.identity").read_text().split()[-1]
        _, stanza, body = Path("backup.age").read_bytes().split(b"\n")[:3]
        argument, body = stanza.decode().split()[-1], body.decode()

        def ask(*stanzas):
            text = f"-> add-identity {identity}\n\n-> grease 1\nAAAA\n"
            text += "".join(f"-> recipient-stanza {each}\n" for each in stanzas)
            text += "-> done\n\n" + "-> ok\n\n" * len(stanzas)
            said = self.sh("age-plugin-isokex --age-plugin=identity-v1", stdin=text.encode())
            return re.findall(r"(?m)^-> (.*)", said.decode())

        sound = f"mlkem768x25519 {argument}\n{body}"
        self.assertEqual(ask("0 other x\n", f"1 {sound}"), ["file-key 1", "done"])
        longer = base64.b64encode(bytes(33)).decode()
        for damaged in [
            f"{argument[4:]}\n{body}",
            f"{argument} x\n{body}",
            f"{argument}\n{longer}",
        ]:
            said = ask(f"0 {sound}", f"0 mlkem768x25519 {damaged}")
            self.assertEqual(said, ["error stanza 0 1", "done"])
        self.assert_fails("age-plugin-isokex --age-plugin=identity-v9", "identity-v1", 2)


class WithAServer(Case):
    def test_the_policy_and_the_audit_log_apply(self):
        for name in ["localhost", "backups", "web"]:
            self_signed(OPENSSL, self.folder, name)
        self.sh("cat backups.crt web.crt >clients.crt")
        callers = [
            {"name": "backups", "certificates": ["backups"]},
            {"name": "web", "certificates": ["web"], "operations": ["GenerateKeyPair"]},
        ]
        Path("policy.json").write_text(json.dumps({"callers": callers}))
        flags = "--keyring=keyring --require_sealed_keys --policy=policy.json --audit_log=audit"
        tls = "--tls_cert=localhost.crt --tls_key=localhost.key --tls_client_ca=clients.crt"
        with run_server(ISOKEXD, *flags.split(), *tls.split()) as server:
            for name in ["backups", "web"]:
                own = f"--tls-ca localhost.crt --tls-cert {name}.crt --tls-key {name}.key"
                self.make_key(name, f"--server {server.address} {own}")
            self.sh("age -R backups.recipient -R web.recipient -o backup.age backup")
            self.assert_opens("-i backups.identity")
            self.assert_fails("age -d -i web.identity backup.age", "OPERATION_NOT_ALLOWED: .*'web'")
        lines = map(json.loads, Path("audit").read_text().splitlines())
        self.assertEqual(
            [(line["caller"], line["outcome"]) for line in lines if line["operation"] == "Decrypt"],
            [("backups", "OK"), ("web", "OPERATION_NOT_ALLOWED")],
        )

    def test_an_unreachable_server_is_named(self):
        self.make_key("my")
        self.sh(f"""age -R my.recipient -o backup.age backup
            isokex convert my.sealed --format age --server {free_address()} --timeout-seconds 1 \\
              --out away.identity""")
        self.assert_fails("age -d -i away.identity backup.age", "--server: .*Connection refused")

    def test_a_stored_identity_still_opens(self):
        """Release 0.2.0 wrote these files. The identity's keyring is /proc/self/cwd/keyring."""
        shutil.copytree(ROOT / "tests/age/stored", "stored")
        identity = Path("stored/identity").read_text().split()[-1]
        _, stanza, body = Path("stored/file.age").read_bytes().split(b"\n")[:3]
        question = b"-> add-identity %s\n\n-> recipient-stanza 0 %s\n%s\n-> done\n\n-> ok\n\n"
        said = self.sh(
            "cd stored; age-plugin-isokex --age-plugin=identity-v1",
            stdin=question % (identity.encode(), stanza[3:], body),
        )
        self.assertEqual(said.decode(), "-> file-key 0\n6sH6SxDIN2f9FeDd7ov+Kg\n-> done\n\n")

    def test_the_manual(self):
        script = "".join(re.findall(r"(?s)```sh\n(.*?)```", (ROOT / "docs/age.md").read_text()))
        Path("backup.tar").write_bytes(CONTENT)
        with run_server(ISOKEXD, "--keyring=keyring") as server:
            self.sh(script.replace("127.0.0.1:50051", server.address))
        self.assertEqual(Path("restored.tar").read_bytes(), CONTENT)
