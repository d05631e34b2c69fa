"""How the command reads its command line, and its help."""

import json
import re
import subprocess
import unittest
from pathlib import Path

from tests.cli.case import ALICE, ISOKEX, Case


class Usage(Case):
    def test_usage_errors(self) -> None:
        for words, message in {
            "": "Usage: isokex COMMAND",
            "frobnicate": "must be a command",
            "--json demo": "must be a command",
            "validate": "takes FILE",
            "keyring add a b c": "takes add|",
            "validate --seal -": "unknown flag --seal",
            "demo suites": "expected a flag",
            "demo --suite": "--suite needs a value",
            "demo --suite --seal": "--suite needs a value",
            "demo --suite -- x-wing": "--suite needs a value",
            "demo --suite= --seal": "--suite needs a value",
            "demo --seal --seal": "--seal is given twice",
            "demo --tls-ca a --TlsCa b": "--tls-ca is given twice",
            "demo --seal=false": "--seal takes no value",
            "demo --noseal": "unknown flag --noseal",
            "inspect -x": "unknown flag -x",
            "demo --tls": "needs --server",
            "batch --lines /dev/stdin --private-key - --out out": "only one file",
        }.items():
            self.isokex(words, 2)
            self.assertIn(message, self.stderr)
        self.assertEqual(self.call("demo --unknown", 2)["error"]["code"], "INVALID_ARGUMENT")

    def test_no_error_quotes_a_misplaced_key(self) -> None:
        key = "K" * 43
        for words in ["{}", "demo {}", "demo -{}", "demo --{}", "demo --key={}", "demo --seal={}"]:
            self.assertNotIn("KKKK", self.isokex(words.format(key), 2) + self.stderr)
        for flag in ["suite", "role", "encoding", "format", "ttl-seconds"]:
            others = "" if flag == "suite" else "--suite x-wing"
            self.isokex(f"generate {others} --private-key-out k --{flag} {key}", 2)
            self.assertNotIn("KKKK", self.stderr)

    def test_case_dashes_and_underscores_do_not_matter(self) -> None:
        self.generate(ALICE, "a")
        expected = self.isokex(f"public-key {ALICE} --private-key a.key --encoding compressed")
        for words in [
            "PUBLIC_KEY --private_key=a.key --SUITE=SIDH_P434 --role=ALICE",
            "publickey --PrivateKey a.key --suite SIDHp434 --role alice",
            f"derive-public-key {ALICE} --PRIVATE-KEY a.key",
            f"DerivePublicKey {ALICE} --privatekey=a.key",
        ]:
            self.assertEqual(self.isokex(f"{words} --encoding=Compressed"), expected)
        self.call("generate --suite x25519 --private-key_out k --public_Keyout p")
        self.assertTrue(Path("k").exists() and Path("p").exists())

    def test_the_name_of_an_rpc_works_as_its_command(self) -> None:
        for command, rpc in {
            "suites": "ListSuites",
            "generate": "GenerateKeyPair",
            "shared-secret": "ComputeSharedSecret",
            "accept": "AcceptExchange",
            "encapsulate": "Encapsulate",
            "validate": "ValidatePublicKey",
            "compress": "CompressPublicKey",
            "decompress": "DecompressPublicKey",
            "seal": "SealPrivateKey",
            "batch": "Batch",
        }.items():
            self.assertIn(f"Usage: isokex {command} ", self.isokex(f"{rpc} --help"))

    def test_values_and_operands_are_taken_as_they_are(self) -> None:
        self.generate("--suite x-wing", "a")
        self.call("encapsulate --suite x-wing a.pub --ciphertext-out ct")

        def secret(*words: str) -> str:
            command = [ISOKEX, "decapsulate", "--suite=x-wing", "--private-key=a.key", *words]
            return subprocess.check_output(command, text=True)

        texts = ["-x", "a=b", "a,b", "a b", '"a"', "a", ":a", "[a]", "[[aa]]", "{}", "++", "demo"]
        secrets = {text: secret("--derive-info", text, "ct") for text in texts}
        self.assertEqual(len(set(secrets.values())), len(texts))
        for text in texts:
            self.assertEqual(secret("ct", f"--derive-info={text}"), secrets[text])
        self.assertNotIn(secret("ct", "--derive-info=--json"), secrets.values())
        self.assertEqual(len(secret("ct", "--derive-length=010").split()[-1]), 20)
        for name in ["--json", "--help", "-x", "--", "[a,b]", "{}", "=", "++", "demo"]:
            Path(name).write_bytes(Path("ct").read_bytes())
            self.assertEqual(secret("--", name), secret("ct"))
            if not name.startswith("-"):
                self.assertEqual(secret(name), secret("ct"))

    def test_an_empty_context_does_not_take_the_next_word(self) -> None:
        self.generate("--suite x25519", "a")
        Path("message").write_text("hello")
        self.isokex("encrypt --suite x25519 --public-key a.pub --ciphertext-out ct --aad= message")
        self.assertEqual(self.isokex("decrypt ct --suite x25519 --private-key a.key"), "hello")

    def test_the_help_shows_the_table_of_commands(self) -> None:
        commands = json.loads(self.isokex("--help-json"))["commands"]
        self.assertGreaterEqual(len(commands), 21)
        overview = self.isokex("--help")
        for command in commands:
            self.assertRegex(overview, rf"\n  {command['name']} +{re.escape(command['summary'])}")
            shown = re.findall(r"(?m)^ {2,6}--(\S+)", self.isokex(f"{command['name']} --help"))
            self.assertEqual(shown, ["help", *(flag["name"] for flag in command["flags"])])
        self.assertIn("--private-key", self.isokex("trace --unknown -h"))
        self.assertRegex(self.isokex("--version"), r"^isokex \d+\.\d+\.\d+\n$")


if __name__ == "__main__":
    unittest.main()
