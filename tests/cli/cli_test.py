"""Runs the isokex command as a user would, by itself and against real servers."""

import base64
import contextlib
import hashlib
import json
import os
import pty
import re
import struct
import subprocess
import unittest
from pathlib import Path

from loadtest.processes import run_server
from tests.cli.case import ALICE, BOB, ISOKEX, ISOKEXD, ROOT, Case


class InProcess(Case):
    def setUp(self) -> None:
        super().setUp()
        self.isokex("keyring add ring first")
        self.keyring = "--keyring ring"

    def test_every_suite_agrees(self) -> None:
        suites = self.call("suites")["suites"]
        self.assertGreaterEqual(len(suites), 19)
        for suite in suites:
            self.assertTrue(self.call(f"demo --suite {suite['suite']}")["secrets_agree"])
            self.assertEqual("warning" in self.stderr, suite["security"] != "post_quantum")
            self.assertEqual("broken" in self.stderr, suite["suite"][:2] in ("SI", "BI"))

    def test_exchange(self) -> None:
        public = self.generate(ALICE, "a")
        self.assertEqual(self.call(f"public-key {ALICE} --private-key a.key")["public_key"], public)
        self.call(f"compress {ALICE} a.pub --public-key-out small --format raw")
        self.assertEqual(Path("small").stat().st_size, 197)
        self.call(f"decompress {ALICE} small --public-key-out large --format base64")
        derive = "--derive-length 20 --derive-salt 00ff --derive-info"
        bob = self.call(f"accept {BOB} large --public-key-out b.pub {derive} chat")
        self.assertEqual(len(bob["shared_secret"]), 40)
        alice = f"shared-secret {ALICE} --private-key a.key b.pub {derive}"
        self.assertEqual(self.call(f"{alice} chat"), bob)
        self.assertNotEqual(self.call(f"{alice} mail"), bob)

    def test_kem_with_raw_and_sealed_keys(self) -> None:
        for name in ["x-wing", "SIKEp434_compressed"]:
            suite = f"--suite {name}"
            self.generate(suite, name)
            self.call(f"seal {suite} {self.keyring} --private-key {name}.key --private-key-out s")
            sent = self.call(f"encapsulate {suite} {name}.pub --ciphertext-out {name}.ct")
            for key in [f"{name}.key", "s"]:
                opened = f"decapsulate {suite} {self.keyring} --private-key {key} {name}.ct"
                self.assertEqual(self.call(opened), sent)
            self.assertIn("sealing_key: first", self.isokex("inspect s"))
            os.remove("s")

    def test_audit_of_a_folder(self) -> None:
        os.makedirs("store/old")
        public = self.generate(ALICE, "a")
        self.generate(ALICE, "b")
        os.rename("b.pub", "store/b")
        Path("store/a").write_text(public)
        self.call(f"compress {ALICE} a.pub --public-key-out store/old/a")
        for number in range(200):
            Path(f"store/high{number}").write_text("ff" * 330)
        Path("store/short").write_text(public[:-2])
        Path("store/\x1b[2Jnotes").write_text("what?")
        report = self.call(f"validate {ALICE} store", 1)
        self.assertEqual(report["valid"], 3)
        reasons = {"NON_CANONICAL": 200, "UNREADABLE": 1, "WRONG_LENGTH": 1}
        self.assertEqual(report["reasons"], reasons)
        self.assertEqual(report["duplicates"], [["store/a", "store/old/a"]])
        text = self.isokex(f"validate {ALICE} store {self.where}", 1)
        self.assertIn("found 329 bytes in hex; expected 330 or 197 bytes", text)
        self.assertNotIn("\x1b", text)

    def test_an_audit_goes_on_past_what_it_cannot_open(self) -> None:
        os.mkdir("store")
        Path("store/a").write_text(self.generate(ALICE, "a"))
        os.symlink("gone", "store/link")
        os.mkdir("store/locked", 0)
        self.addCleanup(os.chmod, "store/locked", 0o700)
        report = self.call(f"validate {ALICE} store", 2)
        unreadable = 1 if os.access("store/locked", os.R_OK) else 2  # Root opens anything.
        self.assertEqual((report["valid"], report["reasons"]), (1, {"UNREADABLE": unreadable}))

    def test_refusal_names_its_reason(self) -> None:
        Path("bad").write_text("ff" * 330)
        self.assertEqual(self.call(f"accept {BOB} bad", 1)["error"]["reason"], "NON_CANONICAL")

    def test_encryption(self) -> None:
        message = b"\0two\r\nlines\xff"
        Path("message").write_bytes(message)
        for suite in ["x-wing", "ml-kem-768", "ml-kem-1024", "x25519"]:
            self.generate(f"--suite {suite}", suite)
            context = f"--suite {suite} --info app --aead chacha20-poly1305 --aad"
            self.call(
                f"encrypt message --public-key {suite}.pub --ciphertext-out {suite}.ct"
                f" {context} row"
            )
            decrypt = f"decrypt {suite}.ct --private-key {suite}.key {context}"
            self.assertEqual(bytes.fromhex(self.call(f"{decrypt} row")["plaintext"]), message)
            self.assertEqual(
                self.call(f"{decrypt} other", 1)["error"]["reason"], "DECRYPTION_FAILED"
            )

    def test_health(self) -> None:
        self.assertEqual(self.call("health"), {"status": "SERVING"})

    def test_reencrypt_moves_a_message_and_a_secret(self) -> None:
        self.generate("--suite x-wing", "old")
        self.generate("--suite sike-p434", "sike")
        new = self.generate("--suite ml-kem-768 --format hex", "new")
        to_new = "--new-public-key new.pub --new-suite ml-kem-768 --new-aad-hex 00ff --new-info="
        opening = "decrypt moved --suite ml-kem-768 --private-key new.key --aad-hex 00ff"
        Path("text").write_text("token")
        self.call("encrypt text --public-key old.pub --info app --ciphertext-out message")
        secret = self.call("encapsulate sike.pub --ciphertext-out ciphertext")["shared_secret"]
        for old, plaintext in {
            "message --private-key old.key --info app": b"token".hex(),
            "ciphertext --private-key sike.key": secret,
        }.items():
            Path("moved").write_text(self.call(f"reencrypt {old} {to_new}")["ciphertext"])
            self.assertEqual(self.call(opening)["plaintext"], plaintext)
        for wrong, message in {"new.pub": "--new-suite", "old.key": "private"}.items():
            self.isokex(f"reencrypt message --private-key old.key --new-public-key {wrong}", 2)
            self.assertIn(message, self.stderr)
        found = json.loads(self.isokex("inspect new.pub --json"))["candidates"][0]
        self.assertEqual(found["sha256"], hashlib.sha256(bytes.fromhex(new)).hexdigest())


class OverMutualTls(InProcess):
    def setUp(self) -> None:
        super().setUp()
        subprocess.run([ROOT / "tests/cli/make_certificates"], check=True)
        flags = "--keyring=ring --tls_cert=server.crt --tls_key=server.key --tls_client_ca=ca.crt"
        self.server = self.enterContext(run_server(ISOKEXD, *flags.split()))
        self.keyring = ""
        self.where = (
            f"--server {self.server.address} --tls-ca ca.crt --tls-server-name server.test"
            " --tls-cert client.crt --tls-key client.key"
        )


class WithoutAServer(Case):
    def test_usage_errors(self) -> None:
        for words, message in {
            "validate --suite sidh-p434 -": "needs --role",
            "validate --suite x-wing --role bob -": "takes no --role",
            "validate --suite nonsense -": "suite",
            "public-key --private-key /dev/null": "file is empty",
            f"validate {ALICE} missing": "missing: No such file",
            f"shared-secret {ALICE} --private-key - -": "only one file",
            f"generate {ALICE}": "--private-key-out is required",
            "inspect /dev/zero": "limit of 64 KiB",
        }.items():
            self.isokex(words, 2)
            self.assertIn(message, self.stderr)

    def test_private_keys_stay_private(self) -> None:
        self.generate(f"{ALICE} --format hex", "a")
        key = Path("a.key").read_text().strip()
        self.assertEqual(Path("a.key").stat().st_mode & 0o777, 0o600)
        self.isokex(f"generate {ALICE} --private-key-out a.key", 2)
        self.isokex(f"generate {ALICE} --private-key-out new --public-key-out a.key", 2)
        self.assertEqual(Path("a.key").read_text().strip(), key)
        self.assertFalse(Path("new").exists())
        for misplaced in [f"--private-key {key}", key, f"-{key}", f"--key={key}", f"--json={key}"]:
            self.isokex(f"public-key {ALICE} {misplaced}", 2)
            self.assertNotIn(key[:8], self.stderr)
        self.isokex(f"demo --suite {key}", 2)
        self.assertNotIn(key[:8], self.stderr)
        self.assertNotIn(key[:8], self.isokex("inspect a.key"))
        request = {"operations": [{"decapsulate": {"suite": key}}]}
        self.isokex("batch -", 2, json.dumps(request))
        self.assertNotIn(key[:8], self.stderr)

    def test_trace_ends_on_the_curve_of_the_public_key(self) -> None:
        public = self.generate(BOB, "b")
        self.assertEqual(self.isokex(f"validate {BOB} -", stdin=public), "-: valid\n")
        steps = self.call(f"trace {BOB} --private-key b.key")["steps"]
        self.assertEqual([step["degree"] for step in steps], [1] + [3] * 137)
        self.assertEqual(int.from_bytes(bytes.fromhex(steps[0]["j_invariant"]), "little"), 287496)
        Path("bare").write_text(public)
        found = self.call("inspect bare")["candidates"]
        self.assertEqual({each.get("role", "bob") for each in found if each["valid"]}, {"bob"})
        self.assertEqual(found[0]["j_invariant"], steps[-1]["j_invariant"])
        self.isokex("inspect -", 1, "ff" * 330)

    def test_progress_shows_on_a_terminal(self) -> None:
        for number in range(130):
            Path(str(number)).write_text("00")
        screen, terminal = pty.openpty()
        command = [ISOKEX, "validate", "--suite=x-wing", "."]
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal)
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
        self.assertIn(b"] 128/130", shown)

    def test_keyring_rotation(self) -> None:
        self.isokex("keyring add ring old")
        self.assertEqual(Path("ring").stat().st_mode & 0o777, 0o600)
        Path("ring").write_text("# note\n" + Path("ring").read_text())
        self.call("generate --suite x-wing --seal --keyring ring --private-key-out key")
        use = "public-key --suite x-wing --keyring ring --private-key key"
        self.isokex("keyring add ring new")
        for refused in ["add ring new", "retire ring old", "promote ring other", "add ring a/b"]:
            self.isokex(f"keyring {refused}", 2)
        self.isokex("keyring promote ring new")
        self.call(use)
        left = self.call("keyring retire ring old")
        self.assertEqual(left["keys"], [{"id": "new", "seals": True}])
        self.assertEqual(self.call(use, 1)["error"]["reason"], "SEALING_KEY_UNAVAILABLE")
        self.assertTrue(Path("ring").read_text().startswith("# note\n"))

    def test_a_key_is_revoked_and_restored(self) -> None:
        self.isokex("keyring add ring a")
        self.generate("--suite x-wing", "my")
        self.call("seal --keyring ring --private-key my.key --private-key-out my.sealed")
        name = self.call("inspect my.key")["candidates"][0]["key"]
        self.isokex(f"keyring revoke ring {name.upper()}")
        self.isokex(f"keyring revoke ring {name}")
        self.assertEqual(Path("ring").read_text().count(name), 1)
        # A key that is added after a revocation can still be moved to the front.
        self.isokex("keyring add ring b")
        self.assertEqual(self.call("keyring promote ring b")["keys"][0]["id"], "b")
        self.assertEqual(self.call("keyring list ring")["revoked"], [name])
        self.assertIn(f"{name}  revoked", self.isokex("keyring list ring"))
        for key in ["my.key", "my.sealed"]:
            refused = self.call(f"public-key --keyring ring --private-key {key}", 1)
            self.assertEqual(refused["error"]["reason"], "KEY_REVOKED")
            found = self.call(f"inspect {key} --keyring ring", 1)["candidates"][0]
            self.assertEqual(found["reason"], "KEY_REVOKED")
        # An audit names each copy of the key, and goes on to the other files.
        self.generate("--suite x-wing", "other")
        audit = self.isokex("validate --keyring ring my.sealed my.key other.key", 1)
        self.assertRegex(
            audit, r"my.sealed.*KEY_REVOKED.*\nmy.key.*KEY_REVOKED.*\nother.key.* valid"
        )
        for refused in [f"revoke ring {name[1:]}", f"restore ring {'0' * 64}", f"revoke no {name}"]:
            self.isokex(f"keyring {refused}", 2)
        self.isokex(f"keyring restore ring {name}")
        self.call("public-key --keyring ring --private-key my.sealed")

    def test_a_keyring_never_grows_beyond_what_a_server_reads(self) -> None:
        self.isokex("keyring add ring a")
        with Path("ring").open("a") as ring:
            ring.writelines(f"!revoked {number:064x}\n" for number in range(14169))
        before = Path("ring").read_bytes()
        self.isokex(f"keyring revoke ring {'f' * 64}", 2)
        self.assertIn("would grow beyond its limit", self.stderr)
        self.assertEqual(Path("ring").read_bytes(), before)

    def test_a_keyring_keeps_every_key_whatever_its_line_ends(self) -> None:
        key = base64.b64encode(bytes(32)).decode()
        lines = ["# Ours", f"a {key} # Since May", f"b {key}", ""]
        for end in ["\r", "\r\n", "\u2028"]:
            Path("ring").write_bytes(end.join(lines).encode("utf-8-sig"))
            keys = self.call("keyring list ring")["keys"]
            self.assertEqual([each["id"] for each in keys], ["a", "b"])
            self.isokex("keyring promote ring b")
            promoted = f"# Ours\nb {key}\na {key} # Since May\n"
            self.assertEqual(Path("ring").read_bytes(), promoted.encode())

    def test_a_byte_order_mark_settles_the_encoding(self) -> None:
        line = f"a {base64.b64encode(bytes(32)).decode()} # Schlüssel \U0001f511"
        for encoding in ["utf-16-le", "utf-16-be"]:
            Path("ring").write_bytes(f"{line}\r\n".encode(encoding))
            for words in ["keyring list", "keyring add", "demo --keyring", "kat"]:
                self.isokex(f"{words} ring", 2)
                self.assertIn("UTF-16 with a byte-order mark", self.stderr)
            Path("ring").write_bytes(f"\ufeff{line}\r\n".encode(encoding))
            self.assertTrue(self.call("demo --seal --keyring ring")["secrets_agree"])
            self.isokex("keyring add ring b")
            self.assertTrue(Path("ring").read_bytes().startswith(f"{line}\nb ".encode()))

    def test_a_keyring_keeps_its_acl_and_inherits_none(self) -> None:
        def acl(reader: int) -> bytes:
            """In Linux's encoding: the owner and one more user may read, and the group may not."""
            entries = [(1, 6, -1), (2, 4, reader), (4, 0, -1), (16, 4, -1), (32, 0, -1)]
            return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *each) for each in entries)

        access = "system.posix_acl_access"
        for ring in ["shared", "plain"]:
            self.isokex(f"keyring add {ring} a")
            os.chmod(ring, 0o640)
        try:
            os.setxattr("shared", access, acl(1234))
            os.setxattr(".", "system.posix_acl_default", acl(4321))
        except OSError as error:
            self.skipTest(f"this file system has no ACLs: {error}")
        for ring in ["shared", "plain"]:
            for edit in [f"add {ring} b", f"promote {ring} b", f"retire {ring} a"]:
                self.isokex(f"keyring {edit}")
            self.assertEqual(Path(ring).stat().st_mode & 0o777, 0o640)
        self.assertEqual(os.getxattr("shared", access), acl(1234))
        self.assertNotIn(access, os.listxattr("plain"))
        self.assertEqual(sorted(os.listdir()), ["plain", "shared"])

    def test_no_stream_is_read_twice(self) -> None:
        self.generate("--suite x-wing", "a")
        os.mkfifo("fifo")
        os.symlink("/dev/stdin", "link")
        for script in [
            "cat a.pub | $0 encrypt - --public-key /dev/stdin",
            "cat a.pub | $0 encrypt /dev/fd/0 --public-key link",
            "cat a.key | $0 decrypt /proc/self/fd/0 --private-key a.key --keyring -",
            "$0 encrypt - --public-key /dev/stdin <a.pub",
            "$0 encrypt fifo --public-key ./fifo",
            "$0 encrypt - --public-key fifo <>fifo",
            "$0 encrypt /dev/fd/3 --public-key /dev/fd/4 3< <(cat a.pub) 4<&3",
            "cat a.pub | $0 validate - /dev/stdin",
        ]:
            done = subprocess.run(["bash", "-c", script, ISOKEX], capture_output=True, timeout=60)
            self.assertEqual(done.returncode, 2, script)
            self.assertIn(b"only one file", done.stderr)
        for script in [
            "echo text | $0 encrypt - --public-key <(cat a.pub)",
            "$0 encrypt - --public-key a.pub <a.pub",
        ]:
            subprocess.run(["bash", "-c", script, ISOKEX], check=True, capture_output=True)

    def test_files_for_other_programs_say_what_to_run(self) -> None:
        self.generate("--suite x-wing", "a")
        Path("large").write_bytes(bytes(65537))
        self.isokex("encrypt large --public-key a.pub", 2)
        self.assertRegex(self.stderr, "limit of 64 KiB.*--format age.*age -R")
        header = b"age-encryption.org/v1\n-> mlkem768x25519 "
        armor = "-----BEGIN AGE ENCRYPTED FILE-----\r\nYWdl\r\n"
        for content in [header, header + bytes(2 << 20), armor.encode(), armor.encode("utf-16")]:
            Path("backup").write_bytes(content)
            self.isokex("decrypt backup --private-key a.key", 2)
            self.assertRegex(self.stderr, "--format age --out my.identity.*age -d -i my.identity")

        Path("largest").write_bytes(bytes(65536))
        self.isokex("encrypt largest --public-key a.pub --format raw --ciphertext-out sent")
        prefixed = b"\x01\xa0\xb1\xc2\xd3" + Path("sent").read_bytes()
        for content, is_tinks in [(prefixed, True), (prefixed[:-1], False)]:
            Path("tink").write_bytes(content)
            self.assertEqual(self.isokex("decrypt tink --private-key a.key", 1), "")
            self.assertEqual("Tink" in self.stderr, is_tinks)

    def test_kat_refuses_wrong_records(self) -> None:
        record = f"# SIKEp434\ncount = 0\nseed = {'00' * 48}\npk = 00\nsk = 00\nct = 00\n"
        self.isokex("kat -", 2, record)
        self.assertIn("lacks ss", self.stderr)
        for end in ["\n", "\r\n", "\r"]:
            text = (record + "ss = 00").replace("\n", end)
            self.assertIn('line 2 differs in "pk"', self.isokex("kat -", 1, text))

    @unittest.skipUnless(os.environ.get("ISOKEX_VECTORS"), "ISOKEX_VECTORS names no folder")
    def test_kat_of_nist_files(self) -> None:
        files = list(Path(os.environ["ISOKEX_VECTORS"], "nist").glob("*.rsp"))
        self.assertEqual(len(files), 8)
        for file in files:
            text = file.read_text().partition("count = 6")[0]
            self.assertIn("passed: 6\n", self.isokex("kat -", stdin=text))
            for field in ["sk", "ct", "ss"]:
                altered = re.sub(rf"(?m)^{field} = ....", f"{field} = 0000", text, count=1)
                self.assertIn("failed: 1\n", self.isokex("kat -", 1, altered))

    def test_trace_gives_decimal_numbers(self) -> None:
        self.generate(ALICE, "a")
        trace = self.call(f"trace {ALICE} --private-key a.key")
        p = int(trace["p_decimal"])
        self.assertEqual(p, 2**216 * 3**137 - 1)
        last = trace["steps"][-1]
        imaginary, real = map(int, last["curve_a_decimal"].split("*i + "))
        self.assertEqual(
            real + (imaginary << 440), int.from_bytes(bytes.fromhex(last["curve_a"]), "little")
        )
        Path("c.key").write_text("ff" + "00" * 73)
        trace = self.call("trace --suite ctidh-512 --private-key c.key")
        p, [_, step] = int(trace["p_decimal"]), trace["steps"]
        a = int(step["curve_a_decimal"])
        self.assertEqual(
            int(step["j_invariant_decimal"]), 256 * (a * a - 3) ** 3 * pow(a * a - 4, -1, p) % p
        )
        self.assertEqual((step["degree"], step["on_twist"]), (3, True))
        self.assertNotIn("sealed", self.isokex("trace --help"))

    def test_it_needs_little_stack(self) -> None:
        subprocess.run(
            ["bash", "-ec", f"ulimit -s 128; {ISOKEX} demo --suite sike-p751-compressed"],
            check=True,
            capture_output=True,
        )

    def test_a_key_that_cannot_be_printed_leaves_no_file(self) -> None:
        command = f"{ISOKEX} generate --suite x-wing --private-key-out key >/dev/full"
        self.assertEqual(subprocess.run(["bash", "-c", command], capture_output=True).returncode, 2)
        self.assertFalse(Path("key").exists())

    def test_sealed_keys_move_between_callers(self) -> None:
        self.isokex("keyring add ring first")
        self.generate("--suite x25519 --format hex", "a")
        seal = "seal --suite x25519 --keyring ring"
        self.call(f"{seal} --caller old --private-key a.key --private-key-out old")
        self.call(f"{seal} --caller new --private-key old --private-key-out new", 1)
        self.call(
            f"{seal} --caller new --former-caller old --private-key old"
            " --private-key-out new --ttl-seconds 999"
        )
        [raw] = self.call("inspect a.key --suite x25519")["candidates"][-1:]
        sealed = self.call("inspect new --keyring ring --caller new")["candidates"][0]
        self.assertEqual(
            (sealed["suite"], sealed["sealing_key"], sealed["key"]), ("X25519", "first", raw["key"])
        )
        self.assertRegex(sealed["expires"], r"^\d{4}-")
        key = bytearray.fromhex(Path("a.key").read_text())
        key[0], key[31] = key[0] & 248, key[31] & 127 | 64
        labelled = b"isokex key fingerprint" + (24).to_bytes(4) + bytes(4) + key
        self.assertEqual(raw["key"], hashlib.sha256(labelled).hexdigest())
        self.call("inspect new --keyring ring --caller old", 1)

    def test_audit_of_private_keys_and_ciphertexts(self) -> None:
        sike = "--suite sike-p434"
        self.generate(f"{sike} --format hex", "a")
        self.call(f"encapsulate {sike} a.pub --ciphertext-out a.ct")
        for kind, name, place in [("private-key", "a.key", 40), ("ciphertext", "a.ct", 4)]:
            os.mkdir(kind)
            text = Path(name).read_text()
            Path(kind, "good").write_text(text)
            Path(kind, "damaged").write_text(
                text[:place] + "01"[text[place] == "0"] + text[place + 1 :]
            )
            report = self.call(f"validate {sike} --kind {kind} {kind}", 1)
            self.assertEqual([each["valid"] for each in report["keys"]], [False, True])

    def run_manual(self, page: str) -> str:
        manual = (ROOT / "docs" / page).read_text()
        script = "".join(re.findall(r"```sh\n(.*?)```", manual, re.DOTALL))
        self.assertIn("isokex ", script)
        path = {"PATH": f"{ISOKEX.parent}:{os.environ['PATH']}"}
        subprocess.run(["bash", "-exc", script], env=path, check=True, stdout=subprocess.DEVNULL)
        return manual

    def test_the_manual(self) -> None:
        manual = self.run_manual("cli.md") + (ROOT / "docs/batch.md").read_text()
        commands = json.loads(self.isokex("--help-json"))["commands"]
        self.assertGreaterEqual(len(commands), 18)
        for command in commands:
            self.assertIn(f"`{command['name']}", manual)
            for flag in command["flags"]:
                self.assertIn(f"--{flag['name']}", manual)

    def test_the_page_on_key_files(self) -> None:
        self.run_manual("key-files.md")

    def test_the_page_on_sealed_keys(self) -> None:
        self.run_manual("sealed-keys.md")


if __name__ == "__main__":
    unittest.main()
